//! LLVM's syntax for the constraints and the template of inline assembly.

use skelp_ir::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Output,
    Input,
    Label,
    Clobber,
}

#[derive(Clone, Debug)]
pub struct Constraint<'t> {
    pub purpose: Purpose,
    /// The argument is the address of the operand.
    pub is_indirect: bool,
    pub is_early: bool,
    /// The output whose place this input shares.
    pub tied_to: Option<usize>,
    /// What will do: letters, two-letter codes, and register names with their braces.
    pub codes: Vec<&'t str>,
}

pub fn parse_constraints(text: &str) -> Result<Vec<Constraint<'_>>> {
    let constraints = text.split(',').filter(|_| !text.is_empty());
    constraints
        .map(|one| {
            parse_constraint(one).ok_or_else(|| Error::malformed(format_args!("the assembly constraint {one:?}")))
        })
        .collect()
}

fn parse_constraint(text: &str) -> Option<Constraint<'_>> {
    let (purpose, rest) = match text.as_bytes().first()? {
        b'=' => (Purpose::Output, &text[1..]),
        b'~' => (Purpose::Clobber, &text[1..]),
        b'!' => (Purpose::Label, &text[1..]),
        _ => (Purpose::Input, text),
    };
    let mut rest_of_first = rest.trim_start_matches(['*', '&', '%']);
    let marks = &rest[..rest.len() - rest_of_first.len()];
    // Operands must all take the same one of several alternatives, and the first is always valid.
    rest_of_first = rest_of_first.split('|').next()?;
    let (mut rest, mut codes, mut tied_to) = (rest_of_first, Vec::new(), None);
    while let Some(&first) = rest.as_bytes().first() {
        let (start, end) = match first {
            b'{' => (0, rest.find('}')? + 1),
            b'^' => (1, 3),
            b'@' => (2, 2 + rest.get(1..2)?.parse::<usize>().ok()?),
            b'0'..=b'9' => (0, rest.find(|next: char| !next.is_ascii_digit()).unwrap_or(rest.len())),
            _ => (0, 1),
        };
        let code = rest.get(start..end)?;
        if first.is_ascii_digit() {
            tied_to = Some(code.parse().ok().filter(|_| purpose == Purpose::Input)?)
        } else {
            codes.push(code)
        }
        rest = &rest[end..];
    }
    Some(Constraint { purpose, is_indirect: marks.contains('*'), is_early: marks.contains('&'), tied_to, codes })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'t> {
    Text(&'t [u8]),
    /// With its modifier letter, or 0.
    Operand(usize, u8),
    /// `${:uid}`, `${:comment}` and `${:private}`.
    Special(&'t [u8]),
}

/// Splits a template, keeping of each `$( first $| second $)` the alternative numbered `dialect`.
pub fn parse_template(mut rest: &[u8], dialect: usize) -> Result<Vec<Token<'_>>> {
    let malformed = || Error::malformed("a stray `$` in an assembly template");
    let number =
        |digits: &[u8]| std::str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()).ok_or_else(malformed);
    let (mut tokens, mut alternative) = (Vec::new(), None);
    while !rest.is_empty() {
        let (token, length) = match rest {
            [b'$', b'$', ..] => (Some(Token::Text(b"$")), 2),
            [b'$', b'|', ..] if alternative.is_none() => (Some(Token::Text(b"|")), 2),
            [b'$', mark @ (b'(' | b'|' | b')'), ..] => {
                alternative =
                    if *mark == b'(' { Some(0) } else { alternative.map(|last| last + 1).filter(|_| *mark == b'|') };
                (None, 2)
            }
            [b'$', b'{', inside @ ..] => {
                let inside = &inside[..inside.iter().position(|&byte| byte == b'}').ok_or_else(malformed)?];
                let token = match inside {
                    [b':', name @ ..] => Token::Special(name),
                    [digits @ .., b':', modifier] => Token::Operand(number(digits)?, *modifier),
                    digits => Token::Operand(number(digits)?, 0),
                };
                (Some(token), inside.len() + 3)
            }
            [b'$', after @ ..] => {
                let digits = after.iter().take_while(|byte| byte.is_ascii_digit()).count();
                (Some(Token::Operand(number(&after[..digits])?, 0)), digits + 1)
            }
            _ => {
                let length = rest.iter().position(|&byte| byte == b'$').unwrap_or(rest.len());
                (Some(Token::Text(&rest[..length])), length)
            }
        };
        tokens.extend(token.filter(|_| alternative.is_none_or(|current| current == dialect)));
        rest = &rest[length..];
    }
    Ok(tokens)
}

/// Whether `template` holds only space and comments, and so needs no assembler.
pub fn is_blank(mut template: &[u8], line_comment: &str) -> bool {
    loop {
        template = template.trim_ascii_start();
        let closer: &[u8] = match template {
            [] => return true,
            [b'/', b'*', ..] => b"*/",
            _ if template.starts_with(line_comment.as_bytes()) => b"\n",
            _ => return false,
        };
        let body = &template[closer.len()..];
        match body.windows(closer.len()).position(|window| window == closer) {
            Some(end) => template = &body[end + closer.len()..],
            None => return closer == b"\n",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_are_split_into_codes() {
        let parsed = parse_constraints("=&{ax},=*m,0,imr,^Yz,~{memory}").unwrap();
        assert!(parsed[0].is_early && parsed[1].is_indirect);
        assert_eq!(parsed[2].tied_to, Some(0));
        assert_eq!((&parsed[3].codes, &parsed[4].codes), (&vec!["i", "m", "r"], &vec!["Yz"]));
        assert_eq!((parsed[5].purpose, parsed[5].codes[0]), (Purpose::Clobber, "{memory}"));
        assert!(parse_constraints("={ax").is_err());
    }

    #[test]
    fn templates_keep_one_dialect() {
        let tokens = parse_template(b"a$($$1$|${0:k}$)$12", 1).unwrap();
        assert_eq!(tokens, [Token::Text(b"a"), Token::Operand(0, b'k'), Token::Operand(12, 0)]);
        assert!(parse_template(b"a $", 0).is_err());
    }

    #[test]
    fn only_comments_are_blank() {
        assert!(is_blank(b" /* $0 */\n\t# note", "#"));
        assert!(!is_blank(b"# note\nnop", "#"));
        assert!(!is_blank(b"/*/ nop", "#"));
    }
}
