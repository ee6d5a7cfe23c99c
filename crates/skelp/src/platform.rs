//! From a target triple to the code generator for it.

use std::env::consts::ARCH as HOST;
use std::path::PathBuf;

use skelp_codegen::Target;
use skelp_ir::{Error, Module, Processor, Result};
use skelp_object::Architecture;

use crate::Options;

/// An architecture with its operating system's conventions.
pub(crate) struct Platform {
    /// Its names in a triple or after `-march`. The first is the one that Rust and GNU tools use.
    names: &'static [&'static str],
    pub architecture: &'static Architecture,
    /// Makes the target for a processor and a list of features.
    target: fn(&str, &str) -> Result<Box<dyn Target>>,
}

/// Each is a feature of this crate.
static PLATFORMS: &[Platform] = &[
    #[cfg(feature = "x86")]
    Platform {
        names: &["x86_64", "x86-64", "amd64"],
        architecture: &skelp_x86::elf::ARCHITECTURE,
        target: |cpu, features| Ok(Box::new(skelp_x86::X86::new(cpu, features)?)),
    },
    #[cfg(feature = "aarch64")]
    Platform {
        names: &["aarch64", "arm64"],
        architecture: &skelp_aarch64::elf::ARCHITECTURE,
        target: |cpu, features| Ok(Box::new(skelp_aarch64::AArch64::new(cpu, features)?)),
    },
    #[cfg(feature = "hexagon")]
    Platform {
        names: &["hexagon"],
        architecture: &skelp_hexagon::elf::ARCHITECTURE,
        target: |cpu, features| Ok(Box::new(skelp_hexagon::Hexagon::new(cpu, features)?)),
    },
];

/// The architectures that this build of skelp can compile for.
pub fn architectures() -> impl Iterator<Item = &'static str> {
    PLATFORMS.iter().map(|platform| platform.names[0])
}

impl Platform {
    pub fn of(module: &Module, options: &Options) -> Result<&'static Self> {
        let triple = options.triple.as_deref().unwrap_or(&module.triple);
        let (own, system) = triple.split_once('-').unwrap_or((triple, ""));
        let name = match options.architecture.as_deref().unwrap_or(own) {
            "" | "unknown" => HOST,
            name => name,
        };
        let Some(platform) = PLATFORMS.iter().find(|platform| platform.names.contains(&name)) else {
            let known = architectures().collect::<Vec<_>>().join(", ");
            return Err(Error::unsupported(format_args!("the architecture {name}; this build has {known}")));
        };
        if !follows_linux(system) {
            return Err(Error::unsupported(format_args!(
                "the system of the triple {triple}; skelp targets Linux and bare ELF"
            )));
        }
        let bits = module.pointer.bits();
        if bits != 8 * u32::from(platform.architecture.pointer_size) {
            return Err(Error::unsupported(format_args!(
                "a data layout with {bits}-bit pointers on this architecture"
            )));
        }
        Ok(platform)
    }

    /// As in llc, a function's own processor wins over that of the options, and their features over its own.
    pub fn target(&self, own: &Processor, options: &Options) -> Result<Box<dyn Target>> {
        let cpu = if own.cpu.is_empty() { &options.cpu } else { &own.cpu };
        (self.target)(cpu, [&*own.features, &*options.features].join(",").trim_matches(','))
    }

    pub fn assembler(&self, options: &Options) -> Result<PathBuf> {
        match (&options.assembler, self.names[0]) {
            (Some(program), _) => Ok(program.clone()),
            (None, "hexagon") => Err(Error::unsupported("inline assembly on Hexagon")),
            (None, HOST) => Ok("as".into()),
            (None, name) => Ok(format!("{name}-linux-gnu-as").into()),
        }
    }
}

/// Whether the vendor, system and environment of a triple call for ELF with the ABI of Linux. Any may be missing.
fn follows_linux(system: &str) -> bool {
    let is_linux = system.split('-').any(|part| part.starts_with("linux"));
    system.split('-').all(|part| match part {
        "" | "unknown" | "pc" | "none" | "elf" | "gnu" => true,
        "coff" | "macho" => false,
        _ => is_linux && !part.contains("x32") && !part.contains("ilp32") && !part.starts_with("android"),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn accepts_only_the_conventions_of_linux() {
        for system in ["", "-", "pc-linux-gnu", "linux-musl", "redhat-linux", "unknown-linux5.10.0-gnu2.31", "none-elf"]
        {
            assert!(super::follows_linux(system), "{system}");
        }
        for system in ["apple-macosx14", "pc-windows-msvc", "w64-mingw32", "unknown-linux-gnux32", "unknown-freebsd"] {
            assert!(!super::follows_linux(system), "{system}");
        }
    }
}
