//! The explorer's page, in headless Chromium.

use std::fs;

use anyhow::{Result, ensure};

use super::Place;
use crate::outside;

/// Names that would run, or would end an element or confuse the page's script, if they were not kept as text.
const NAMES: &[&str] = &[
    "plain",
    "</pre></title></script><script>document.body.remove()</script>",
    "\"><img src=x onerror=document.body.remove()>&amp;<!--",
    "x\nb9: -> b7 %1 v1 {script} \u{202e}é'`${a}`\\",
];

/// Clicks the first argument in the first pass, and reports on the page.
const PROBE: &str = r#"<script type="module">
document.querySelector('[data-pass=read] [data-name=v0]').dispatchEvent(new Event('click', { bubbles: true }));
const marked = [...document.querySelectorAll('section')].filter((pass) => pass.querySelector('.followed'));
const count = (selector) => document.querySelectorAll(selector).length;
document.body.textContent = `REPORT followed in ${marked.map((pass) => pass.dataset.pass).join(' ')}; ` +
  `${count('.row.followed')} row, ${count('.block')} blocks, ${count('.edge.back')} loop, ${count('img, script')} scripts, ` +
  `spills ${count('.split') > 0}, title ${document.querySelector('h1').textContent.length > 5}`;
</script>"#;

const EXPECTED: &str =
    "coalesce assign rewrite color-slots frame layout; 1 row, 3 blocks, 1 loop, 2 scripts, spills true, title true";

fn module(name: &str) -> String {
    let quoted: String = name.bytes().map(|byte| format!("\\{byte:02x}")).collect();
    format!(
        "define i64 @\"{quoted}\"(i64 %a, i64 %b, i64 %c) {{
        entry:
          br label %loop
        loop:
          %sum = phi i64 [ %b, %entry ], [ %next, %loop ]
          %more = call i64 @\"{quoted}\"(i64 %sum, i64 %a, i64 %c)
          %next = add i64 %sum, %more
          %done = icmp eq i64 %next, %a
          br i1 %done, label %end, label %loop
        end:
          ret i64 %c
        }}"
    )
}

pub fn check(place: &Place) -> Result<()> {
    outside::install(&["chromium", "fonts-dejavu-core"])?;
    let chromium = "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                    --disable-component-update --disable-sync --user-data-dir=profile \
                    $(test $(id -u) = 0 && echo --no-sandbox)";
    for name in NAMES {
        place.write("x.ll", &module(name))?;
        let explore =
            place.command("skelp --few-registers --explore=- --function=\"$NAME\" x.ll").env("NAME", name).output()?;
        ensure!(explore.status.success(), "{name:?}: {}", String::from_utf8_lossy(&explore.stderr));
        fs::write(place.folder.join("x.html"), [&explore.stdout, PROBE.as_bytes()].concat())?;
        place.expect(
            &format!("{chromium} --dump-dom x.html | grep REPORT"),
            &["followed in read ", " select ", EXPECTED],
        )?;
    }
    if place.arguments.bless {
        place.run("$SKELP_CLANG -O1 -emit-llvm -c \"$ROOT/xtask/tools/explored.c\"")?;
        place.run("skelp --explore=x.html --function=weigh explored.bc")?;
        let view = "--window-size=1600,900 --screenshot=\"$ROOT/docs/explorer.png\"";
        place.run(&format!("{chromium} {view} \"file://$PWD/x.html#v1\""))?;
    }
    Ok(())
}
