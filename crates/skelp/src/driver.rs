//! What is done once for a module: read it, share it out among the workers, and join what they made.

use skelp_ir::{Module, Result};
use skelp_object::dwarf::Dwarf;
use skelp_object::{Listing, Object, Settings, Shard, Writer};
use skelp_read::{ReadOptions, Scratch};

use crate::assembler::{Temporaries, assemble};
use crate::platform::Platform;
use crate::workers::Task;
use crate::{Format, Level, Options, Report, Stage, symbols};

#[derive(Debug)]
pub(crate) enum Product {
    Object(Box<Object>),
    Listing(Listing),
    /// An object that the system assembler made from the whole module, or the explorer's page.
    Bytes(Vec<u8>),
}

/// `adjust` may change the properties of symbols before any code is made.
pub(crate) fn compile(
    input: &[u8],
    options: &Options,
    report: &mut Report,
    adjust: fn(&mut Module),
) -> Result<Product> {
    let default_layout = options.architecture.as_deref().or(options.triple.as_deref()).map(skelp_read::usual_layout);
    let read_options = ReadOptions { optimize: options.level != Level::None, default_layout };
    let mut source = report.time(Stage::Module, || skelp_read::read(input, read_options))?;
    let platform = Platform::of(source.module(), options)?;
    let code_model = options.code_model.or(source.module().flags.code_model).unwrap_or_default();
    if source.module().source_name.is_empty() {
        let module = source.module_mut();
        module.source_name = module.intern(options.source_name.as_bytes());
    }
    adjust(source.module_mut());
    symbols::settle(source.module_mut(), options, code_model);
    let module = source.module();

    // A processor that is refused fails only the functions that ask for it, unless the options do.
    platform.target(&Default::default(), options)?;
    let targets: Vec<_> = module.processors.iter().map(|processor| platform.target(processor, options)).collect();

    let assembler = || platform.assembler(options);

    let generate = |assembly, report: &mut Report| -> Result<_> {
        let writer =
            Writer { module, architecture: platform.architecture, settings: writer_settings(options, assembly) };
        let codegen = skelp_codegen::Options { assembly, code_model, ..codegen_options(options) };
        let mut scratch = Scratch::default();
        let dwarf =
            module.debug.is_present().then(|| source.with_nodes(&mut scratch, |nodes| Dwarf::new(writer, nodes)));
        let dwarf = dwarf.transpose()?;
        let task =
            Task { source: &source, targets: &targets, options, codegen: &codegen, writer, dwarf: dwarf.as_ref() };
        let mut shards = task.run(report)?;
        if let Some(dwarf) = dwarf {
            report.time(Stage::Join, || source.with_nodes(&mut scratch, |nodes| dwarf.finish(&mut shards, nodes)))?;
        }
        Ok((writer, shards))
    };

    // Inline assembly is assembled apart and merged in, unless it may change what the module's names mean.
    if options.format == Format::Object && !Listing::is_needed_for(module) {
        let (writer, shards) = generate(false, report)?;
        if !shards.iter().any(Shard::needs_whole_module) {
            let assemble =
                |text: Vec<u8>| report.time(Stage::Assemble, || assemble(&assembler()?, &text, Temporaries::Kept));
            let assembled = writer.inline_assembly(&shards)?.map(assemble).transpose()?;
            let object = report.time(Stage::Join, || writer.object(shards, assembled.as_deref()))?;
            return Ok(Product::Object(Box::new(object)));
        }
    }

    let (writer, shards) = generate(true, report)?;
    let listing = report.time(Stage::Join, || writer.listing(shards))?;
    if options.format == Format::Assembly {
        return Ok(Product::Listing(listing));
    }
    let text = crate::Output(Product::Listing(listing)).to_vec();
    report.time(Stage::Assemble, || assemble(&assembler()?, &text, Temporaries::Dropped)).map(Product::Bytes)
}

fn writer_settings(options: &Options, assembly: bool) -> Settings {
    Settings {
        assembly,
        position_independent: options.position_independent,
        function_sections: options.function_sections,
        data_sections: options.data_sections,
        plain_section_names: options.plain_section_names,
    }
}

fn codegen_options(options: &Options) -> skelp_codegen::Options {
    skelp_codegen::Options {
        level: options.level,
        position_independent: options.position_independent,
        trap_unreachable: options.trap_unreachable,
        no_trap_after_no_return: options.no_trap_after_no_return,
        root_registers: options.root_registers,
        verify: options.verify,
        few_registers: options.few_registers,
        disabled: options.disabled,
        time_passes: options.time_passes,
        print_after: options.print_after.clone(),
        ..Default::default()
    }
}
