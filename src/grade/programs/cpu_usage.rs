//! How much of the processor a program has had, by Linux's `/proc`. Without that, it seems to have had none.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The unit of the times in `/proc`.
const TICK: Duration = Duration::from_millis(10);

/// The processor time that a process group has had so far.
#[derive(Default)]
pub struct CpuUsage {
    pub time: Duration,
    /// Whether some thread is running, or waits only for the processor or the disk.
    pub is_runnable: bool,
}

/// The fields that are needed of a `stat` file, which describes a process or a thread.
#[derive(Debug, PartialEq)]
struct Stat {
    is_runnable: bool,
    group: u32,
    /// Its own, and those of its children that have ended.
    ticks: u32,
}

impl CpuUsage {
    /// Of all the processes in a process group.
    pub fn of_group(group: u32) -> Self {
        let mut usage = Self::default();
        for process in numbered_folders(Path::new("/proc")) {
            let Some(stat) = Stat::read(&process).filter(|stat| stat.group == group) else { continue };
            usage.time += TICK * stat.ticks;
            let mut threads = numbered_folders(&process.join("task")).filter_map(|thread| Stat::read(&thread));
            usage.is_runnable |= threads.any(|thread| thread.is_runnable);
        }
        usage
    }
}

fn numbered_folders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().parse::<u32>().is_ok()).map(|entry| entry.path())
}

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        Self::parse(&String::from_utf8_lossy(&fs::read(folder.join("stat")).ok()?))
    }

    /// The fields follow the program's name, which is in brackets and may have any character.
    fn parse(text: &str) -> Option<Self> {
        let fields: Vec<&str> = text.rsplit_once(')')?.1.split_whitespace().collect();
        let times = fields.get(11..15)?.iter().filter_map(|ticks| ticks.parse().ok());
        Some(Self {
            is_runnable: matches!(fields[0], "R" | "D"),
            group: fields[2].parse().ok()?,
            ticks: times.fold(0, u32::saturating_add),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Stat;

    #[test]
    fn a_name_may_look_like_fields() {
        let text = "71 (a) S 1 2) R 70 69 69 0 -1 4194304 90 0 0 0 100 20 3 4 20 0 1 0 555";
        assert_eq!(Stat::parse(text), Some(Stat { is_runnable: true, group: 69, ticks: 127 }));
        assert_eq!(Stat::parse("71 (a) R 70"), None);
    }
}
