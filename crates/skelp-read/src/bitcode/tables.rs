//! The blocks that bodies refer to by number: types, attributes and constants.

use rustc_hash::FxHashMap;
use skelp_ir::{Assembly, GlobalId, Result, Span, Type};
use smallvec::SmallVec;

use super::codes::{self, constant, ty, unknown};
use super::record::{CommonRecord, Fields, Record, bytes_of, signed};
use super::stream::Cursor;
use crate::limits;
use crate::program::{
    AttributeList, AttributeSet, Cast, Constant, ConstantId, Form, Operator, Payload, Program, Scope, Shape,
    SourceType, ValueAttributes,
};

/// The types by their numbers, owned or borrowed.
#[derive(Default)]
pub struct Types<T = Vec<SourceType>>(T);

impl<T: AsRef<[SourceType]>> Types<T> {
    #[inline(always)]
    pub fn get(&self, number: u64) -> Result<SourceType> {
        match self.0.as_ref().get(number as usize) {
            Some(&ty) => Ok(ty),
            None => malformed!("a type that does not exist is used"),
        }
    }
}

impl Types {
    pub fn borrowed(&self) -> Types<&[SourceType]> {
        Types(&self.0)
    }

    /// With typed pointers, a type may contain one that comes later, so all are listed before any is resolved.
    pub fn read(mut cursor: Cursor<'_, '_>, scope: &mut Scope<'_>) -> Result<Self> {
        let (mut record, mut records, mut fields) = (Record::new(), Vec::new(), Vec::new());
        while let Some(code) = cursor.next_record(&mut record)? {
            if code != ty::COUNT && code != ty::NAME {
                records.push((code, Span::append(&mut fields, record.iter().copied())));
            }
        }
        let mut resolver = TypeResolver { scope, records: &records, fields: &fields, types: vec![None; records.len()] };
        (0..records.len() as u64).map(|number| resolver.resolve(number, 0)).collect::<Result<_>>().map(Self)
    }
}

struct TypeResolver<'a, 's> {
    scope: &'a mut Scope<'s>,
    records: &'a [(u64, Span)],
    fields: &'a [u64],
    types: Vec<Option<SourceType>>,
}

impl TypeResolver<'_, '_> {
    fn resolve(&mut self, number: u64, depth: u32) -> Result<SourceType> {
        let Some(&known) = self.types.get(number as usize) else { malformed!("a type that does not exist is used") };
        if let Some(ty) = known {
            return Ok(ty);
        }
        refuse!(depth > limits::NESTING, "types nested more than {} deep", limits::NESTING);
        let (code, fields) = self.records[number as usize];
        let mut fields = Fields(fields.of(self.fields));
        let ty = match code {
            ty::VOID => SourceType::VOID,
            ty::HALF => SourceType::plain(Type::F16),
            ty::BFLOAT => SourceType::plain(Type::BF16),
            ty::FLOAT => SourceType::plain(Type::F32),
            ty::DOUBLE => SourceType::plain(Type::F64),
            ty::EXTENDED => SourceType::plain(Type::F80),
            ty::QUAD => SourceType::plain(Type::F128),
            ty::DOUBLE_DOUBLE => SourceType::DOUBLE_DOUBLE,
            ty::LABEL => SourceType::LABEL,
            ty::OPAQUE => SourceType::OPAQUE,
            ty::METADATA => SourceType::METADATA,
            ty::MMX => SourceType::MMX,
            ty::TOKEN => SourceType::TOKEN,
            ty::TILE => SourceType::TILE,
            ty::EXTENSION => SourceType::EXTENSION,
            ty::INTEGER => SourceType::integer(fields.take()?)?,
            ty::POINTER => self.scope.pointer(fields.take()?)?,
            ty::TYPED_POINTER => self.scope.pointer(fields.0.get(1).copied().unwrap_or(0))?,
            ty::VECTOR => match (fields.take_array()?, fields.take_or_zero()) {
                ([lanes, lane], 0) => self.resolve(lane, depth + 1)?.vector(lanes)?,
                _ => SourceType::SCALABLE,
            },
            ty::ARRAY => self.composite(Form::Array { length: fields.take()? }, &[fields.take()?], depth)?,
            ty::FUNCTION => self.composite(Form::Function { variadic: fields.take()? != 0 }, fields.0, depth)?,
            ty::LITERAL_STRUCTURE | ty::NAMED_STRUCTURE => {
                self.composite(Form::Structure { packed: fields.take()? != 0 }, fields.0, depth)?
            }
            _ => return Err(unknown("type record", code)),
        };
        self.types[number as usize] = Some(ty);
        Ok(ty)
    }

    fn composite(&mut self, form: Form, parts: &[u64], depth: u32) -> Result<SourceType> {
        let parts = parts.iter().map(|&part| self.resolve(part, depth + 1)).collect::<Result<_>>()?;
        self.scope.intern(Shape { form, parts })
    }
}

enum Group {
    Whole(u32),
    /// The result at position 0, and the parameters after it.
    Value(u32, ValueAttributes),
}

/// Reads groups, each the attributes of one position, and then lists of groups. The lists keep their numbers.
pub fn read_attributes(
    mut groups: Cursor<'_, '_>,
    mut lists: Cursor<'_, '_>,
    types: &Types,
    program: &mut Program,
) -> Result<()> {
    let (mut record, mut known) = (Record::new(), FxHashMap::default());
    while groups.next_record(&mut record)?.is_some() {
        let mut fields = Fields(&record);
        let [number, position] = fields.take_array()?;
        let group = if position as u32 == u32::MAX {
            let mut set = AttributeSet::default();
            while !fields.is_empty() {
                match read_attribute(&mut fields, types)? {
                    Attribute::Keyword(keyword, payload) => set.add(keyword.as_bytes(), payload)?,
                    Attribute::String(key, value) => set.add_string(&key, &value)?,
                }
            }
            Group::Whole(program.add_set(set))
        } else {
            let mut attributes = ValueAttributes::default();
            while !fields.is_empty() {
                if let Attribute::Keyword(keyword, payload) = read_attribute(&mut fields, types)? {
                    attributes.add(keyword.as_bytes(), payload)?;
                }
            }
            Group::Value(position as u32, attributes)
        };
        known.insert(number, group);
    }
    while lists.next_record(&mut record)?.is_some() {
        let mut list = AttributeList::default();
        for number in &record {
            match known.get(number) {
                Some(&Group::Whole(set)) => list.set = set,
                Some(Group::Value(0, attributes)) => list.set_result(attributes),
                Some(Group::Value(position, attributes)) => {
                    list.set_parameter(&program.scope(), position - 1, attributes)
                }
                None => malformed!("a group of attributes that does not exist is used"),
            }
        }
        program.add_list(list);
    }
    Ok(())
}

type Text = SmallVec<[u8; 64]>;

enum Attribute {
    Keyword(&'static str, Payload),
    String(Text, Text),
}

fn read_attribute(fields: &mut Fields<'_>, types: &Types) -> Result<Attribute> {
    let string = |fields: &mut Fields<'_>| -> Result<Text> {
        let length = fields.0.iter().position(|&character| character == 0).unwrap_or(fields.0.len());
        Ok(fields.take_slice(length as u64 + 1)?[..length].iter().map(|&character| character as u8).collect())
    };
    let encoding = fields.take()?;
    if let 3 | 4 = encoding {
        return Ok(Attribute::String(string(fields)?, if encoding == 4 { string(fields)? } else { Text::new() }));
    }
    let number = fields.take()?;
    let payload = match encoding {
        0 | 5 => Payload::None,
        1 => Payload::Number(fields.take()?),
        6 => Payload::Type(types.get(fields.take()?)?),
        7 | 8 => {
            let count = if encoding == 8 { fields.take()? } else { 1 };
            let bits = fields.take()?;
            (0..count).try_for_each(|_| skip_range(fields, bits))?;
            Payload::None
        }
        _ => return Err(unknown("encoding of attributes", encoding)),
    };
    Ok(Attribute::Keyword(codes::attribute(number).ok_or_else(|| unknown("attribute", number))?, payload))
}

fn skip_range(fields: &mut Fields<'_>, bits: u64) -> Result<()> {
    let words = if bits <= 64 { 2 } else { fields.take().map(|counts| (counts >> 32) + (counts & 0xffff_ffff))? };
    fields.take_slice(words).map(drop)
}

/// Adds a block of constants to `scope`, where the position of each is its number as a value.
pub fn read_constants(
    mut cursor: Cursor<'_, '_>,
    types: &Types,
    scope: &mut Scope<'_>,
    record: &mut Record,
) -> Result<()> {
    let (mut ty, mut common) = (SourceType::I32, CommonRecord::new());
    loop {
        let (code, record) = if let Some(found) = cursor.next_common(&mut common) {
            found
        } else if let Some(string) = read_string(&mut cursor, scope)? {
            scope.add_constant(ty, string);
            continue;
        } else {
            let Some(code) = cursor.next_record(record)? else { return Ok(()) };
            (code, &record[..])
        };
        let mut fields = Fields(record);
        let constant = match code {
            constant::SET_TYPE => {
                ty = types.get(fields.take()?)?;
                continue;
            }
            constant::INTEGER => Constant::Number(signed(fields.take()?)),
            constant::NULL => Constant::Zero,
            constant::UNDEFINED | constant::POISON => Constant::Undefined,
            constant::WIDE_INTEGER => scope.wide(record.iter().map(|&word| signed(word) as u64), false),
            constant::FLOAT if ty.ir.lane() == Type::F80 => {
                let [high, low] = fields.take_array()?;
                scope.wide([high << 16 | low & 0xffff, high >> 48], false)
            }
            constant::FLOAT if ty.ir.lane_bits() > 64 => scope.wide(fields.take_array::<2>()?, false),
            constant::FLOAT => Constant::Number(fields.take()? as i64),
            constant::AGGREGATE => Constant::Aggregate(scope.add_operands(record.iter().map(|&field| id(field)))),
            constant::STRING | constant::C_STRING => {
                let end = (code == constant::C_STRING).then_some(0);
                Constant::Elements(scope.add_bytes(record.iter().map(|&byte| byte as u8).chain(end)))
            }
            constant::DATA => {
                let size = scope.element(ty, Constant::Zero, 0)?.0.ir.bytes() as usize;
                require!(size <= 8, "a constant's elements do not match its type");
                let bytes = scope.write_bytes(|bytes| {
                    for element in record {
                        bytes.extend_from_slice(&element.to_le_bytes());
                        bytes.truncate(bytes.len() + size - 8);
                    }
                });
                Constant::Elements(bytes)
            }
            constant::ASSEMBLY => scope.add_assembly(read_assembly(fields)?),
            _ => read_expression(code, fields, types, scope)?,
        };
        scope.add_constant(ty, constant);
    }
}

fn read_string(cursor: &mut Cursor<'_, '_>, scope: &mut Scope<'_>) -> Result<Option<Constant>> {
    let mut code = Ok(None);
    let bytes = scope.write_bytes(|bytes| {
        code = cursor.next_text([constant::STRING, constant::C_STRING], bytes);
        bytes.extend(matches!(code, Ok(Some(constant::C_STRING))).then_some(0));
    });
    Ok(code?.map(|_| Constant::Elements(bytes)))
}

#[inline]
pub fn id(field: u64) -> ConstantId {
    field.try_into().unwrap_or(ConstantId::MAX)
}

fn read_assembly(mut fields: Fields<'_>) -> Result<Assembly> {
    let [_, flags] = fields.take_array()?;
    let mut string = || fields.take().and_then(|length| fields.take_slice(length)).map(bytes_of);
    let (template, constraints) = (string()?, string()?);
    let [has_effect, aligns_stack, intel_syntax, may_unwind] = [1, 2, 4, 8].map(|bit| flags & bit != 0);
    Ok(Assembly { template, constraints, intel_syntax, has_effect, aligns_stack, may_unwind, labels: None })
}

fn read_expression(code: u64, mut fields: Fields<'_>, types: &Types, scope: &mut Scope<'_>) -> Result<Constant> {
    let (operator, operands): (_, &[u64]) = match (code, fields.0) {
        (constant::BINARY, &[operator, left, right, ..]) => {
            (Operator::Binary(codes::binary(operator)?), &[left, right])
        }
        (constant::UNARY, &[0, operand, ..]) => (Operator::Negate, &[operand]),
        (constant::CAST, &[cast, _, operand, ..]) => (Operator::Cast(codes::cast(cast)?), &[operand]),
        (constant::LOCAL_EQUIVALENT | constant::NO_CFI, &[_, global]) => (Operator::Cast(Cast::Bits), &[global]),
        (constant::COMPARE, &[_, left, right, test]) => (Operator::Compare(codes::predicate(test)?), &[left, right]),
        (constant::SELECT, operands) => (Operator::Select, operands),
        (constant::EXTRACT_ELEMENT, &[_, vector, _, index]) => (Operator::ExtractElement, &[vector, index]),
        (constant::INSERT_ELEMENT, &[vector, lane, _, index]) => (Operator::InsertElement, &[vector, lane, index]),
        (constant::SHUFFLE, operands) | (constant::RESIZING_SHUFFLE, [_, operands @ ..]) => {
            (Operator::Shuffle, operands)
        }
        (constant::BLOCK_ADDRESS, &[_, function, block]) => {
            return Ok(Constant::Label(GlobalId::from_raw(id(function)), id(block)));
        }
        (constant::SIGNED_POINTER | constant::SIGNED_POINTER_2, _) => {
            return Ok(Constant::Refused("a ptrauth constant"));
        }
        (constant::PLAIN_ADDRESS | constant::INBOUNDS_ADDRESS | constant::ADDRESS, _)
        | (constant::ADDRESS_WITH_INDEX_RANGE | constant::ADDRESS_WITH_RANGE, _) => {
            let source = types.get(fields.take()?)?;
            if !matches!(code, constant::PLAIN_ADDRESS | constant::INBOUNDS_ADDRESS) {
                fields.take()?;
            }
            if code == constant::ADDRESS_WITH_RANGE {
                let bits = fields.take()?;
                skip_range(&mut fields, bits)?;
            }
            let operands = fields.0.chunks_exact(2).map(|typed| id(typed[1]));
            return Ok(Constant::Address(source, scope.add_operands(operands)));
        }
        _ => return Err(unknown("constant record", code)),
    };
    Ok(Constant::Expression(operator, scope.add_operands(operands.iter().map(|&operand| id(operand)))))
}
