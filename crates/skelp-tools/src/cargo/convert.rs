//! Turning one crate's bitcode into objects, through a cache.
//!
//! Each object is a file named by the hash of all that it depends on, and skelp writes a file whole or not at all. So
//! an interrupted or concurrent build can leave nothing wrong. The cache belongs to one crate, and keeps only what that
//! crate's last build used.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow};
use ar_archive_writer::{ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, write_archive_to_stream};
use object::read::archive::ArchiveFile;
use object::{ReadCache, ReadRef};
use tempfile::TempDir;
use twox_hash::XxHash3_128;

use super::back_end;

const BITCODE_MAGIC: &[u8] = b"BC\xc0\xde";

pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(BITCODE_MAGIC)
}

pub struct Converter {
    program: PathBuf,
    flags: String,
    /// The hash of the program and its flags.
    recipe: u128,
    folder: PathBuf,
    /// `folder`, if there is no cache.
    _temporary: Option<TempDir>,
    start: SystemTime,
}

impl Converter {
    pub fn new(flags: String, cache: Option<PathBuf>) -> Result<Self> {
        let program = back_end::find()?;
        let recipe = XxHash3_128::oneshot((back_end::identity(&program)? + &flags).as_bytes());
        let temporary = cache.is_none().then(tempfile::tempdir).transpose()?;
        let folder = cache.or(temporary.as_ref().map(|folder| folder.path().into())).unwrap_or_default();
        fs::create_dir_all(&folder)?;
        Ok(Self { program, flags, recipe, folder, _temporary: temporary, start: SystemTime::now() })
    }

    pub fn program(&self) -> &Path {
        &self.program
    }

    /// The object for each of `modules`.
    pub fn objects(&self, modules: &[impl AsRef<[u8]> + Sync]) -> Result<Vec<PathBuf>> {
        let name = |module: &[u8]| format!("{:032x}.o", XxHash3_128::oneshot(module) ^ self.recipe);
        let paths: Vec<_> = modules.iter().map(|module| self.folder.join(name(module.as_ref()))).collect();
        let (flags, next): (Vec<_>, _) = (self.flags.split(' ').collect(), AtomicUsize::new(0));
        let work = || -> Result<()> {
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(path) = paths.get(index) else { return Ok(()) };
                if !path.metadata().is_ok_and(|file| file.len() > 0) {
                    back_end::compile(&self.program, &flags, modules[index].as_ref(), path)?;
                }
                File::open(path)?.set_modified(SystemTime::now())?;
            }
        };
        let threads = thread::available_parallelism()?.get().min(paths.len());
        thread::scope(|scope| {
            let others: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
            work()?;
            others.into_iter().try_for_each(|other| other.join().map_err(|_| anyhow!("a thread panicked"))?)
        })?;
        Ok(paths)
    }

    /// Writes `archive` to `output` with objects in place of its bitcode. Does nothing and returns false if it has none.
    pub fn archive(&self, archive: &Path, output: &Path) -> Result<bool> {
        self.rewrite(archive, output).with_context(|| archive.file_name().unwrap_or_default().display().to_string())
    }

    fn rewrite(&self, archive: &Path, output: &Path) -> Result<bool> {
        // Most archives on a link line need no more than their headers read.
        let file = ReadCache::new(File::open(archive)?);
        let Ok(parsed) = ArchiveFile::parse(&file) else { return Ok(false) };
        let members = parsed.members().collect::<Result<Vec<_>, _>>()?;
        let holds_bitcode = |member: &object::read::archive::ArchiveMember| {
            !member.is_thin() && (&file).read_bytes_at(member.file_range().0, 4).is_ok_and(is_bitcode)
        };
        if !members.iter().any(holds_bitcode) {
            return Ok(false);
        }
        let contents = members.iter().map(|member| member.data(&file)).collect::<Result<Vec<_>, _>>()?;
        let modules: Vec<_> = contents.iter().filter(|bytes| is_bitcode(bytes)).collect();
        let mut objects = self.objects(&modules)?.into_iter();

        let mut rewritten = Vec::new();
        for (member, bytes) in members.iter().zip(&contents) {
            let object = is_bitcode(bytes).then(|| objects.next()).flatten();
            let bytes = object.map_or_else(|| Ok(bytes.to_vec()), fs::read)?;
            let name = String::from_utf8_lossy(member.name()).into_owned();
            rewritten.push(NewArchiveMember::new(bytes, &DEFAULT_OBJECT_READER, name));
        }
        // The name is fixed, so that what an interrupted build leaves is taken up by the next.
        let partial = output.with_added_extension("partial");
        let mut out = BufWriter::new(File::create(&partial)?);
        write_archive_to_stream(&mut out, &rewritten, ArchiveKind::Gnu, false, None)?;
        out.into_inner()?;
        fs::rename(partial, output)?;
        Ok(true)
    }

    /// Removes what has not been used since this was made.
    pub fn prune(&self) -> Result<()> {
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            if entry.metadata()?.modified()? < self.start {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}
