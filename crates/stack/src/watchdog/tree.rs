//! The processes that descend from one command, and how to signal them. All that differs between systems is here.
//!
//! On Linux the watchdog adopts every orphan, so its descendants are exactly the command's. Elsewhere an orphan is
//! known by a variable that it inherited.

use std::collections::HashMap;

use rustix::process::{Pid, Signal, kill_process_group};

pub(super) use system::{ADOPTS_ORPHANS, adopt_orphans};

const MARK: &str = "GREENROOM_TREE";

#[derive(Clone)]
pub(crate) struct Tree {
    watchdog: u32,
    mark: String,
}

#[derive(Clone, Copy)]
struct Process {
    pid: u32,
    parent: u32,
    group: u32,
    /// With the pid, it tells a process from a later one.
    #[cfg(target_os = "linux")]
    started: u64,
}

impl Tree {
    pub(super) fn new(watchdog: u32, mark: String) -> Self {
        Self { watchdog, mark }
    }

    pub(super) fn new_mark() -> String {
        format!("{}-{:016x}", std::process::id(), fastrand::u64(..))
    }

    /// For the command's environment.
    pub(super) fn variable(&self) -> (&str, &str) {
        (MARK, &self.mark)
    }

    pub(crate) fn pids(&self) -> Vec<u32> {
        self.members().iter().map(|process| process.pid).collect()
    }

    /// Whether the process is alive and not one of the tree.
    pub(crate) fn excludes(&self, pid: u32) -> bool {
        !self.pids().contains(&pid) && system::all().iter().any(|process| process.pid == pid)
    }

    fn members(&self) -> Vec<Process> {
        let mut members = if ADOPTS_ORPHANS {
            Vec::new()
        } else {
            self.marked()
        };
        let mut children = HashMap::<_, Vec<_>>::new();
        for process in system::all() {
            if !members.iter().any(|member| member.pid == process.pid) {
                children.entry(process.parent).or_default().push(process);
            }
        }
        members.extend(children.remove(&self.watchdog).unwrap_or_default());
        let mut next = 0;
        while let Some(&Process { pid, .. }) = members.get(next) {
            members.extend(children.remove(&pid).unwrap_or_default());
            next += 1;
        }
        members
    }

    fn marked(&self) -> Vec<Process> {
        system::with_variable(&format!("{MARK}={}", self.mark))
    }

    /// Signals each process once. `leader` is an unreaped child, so its group is surely ours.
    ///
    /// The group is paused meanwhile. Otherwise a process could leave it unseen, or be started by a signal handler
    /// and then be signalled too.
    pub(super) fn signal(&self, signal: Signal, leader: Option<Pid>) {
        let group = leader.filter(|&group| kill_process_group(group, Signal::STOP).is_ok());
        let mut others = self.members();
        others.retain(|process| group.is_none() || pid(process.group) != group);
        for signal in [signal, Signal::CONT] {
            if let Some(group) = group {
                _ = kill_process_group(group, signal);
            }
            for &process in &others {
                system::signal(process, signal);
            }
        }
    }

    /// For when the watchdog itself was killed, and the tree has lost its root.
    pub(super) fn kill_marked(&self) {
        for process in self.marked() {
            system::signal(process, Signal::KILL);
        }
    }
}

fn pid(number: u32) -> Option<Pid> {
    Pid::from_raw(number.try_into().ok()?)
}

#[cfg(target_os = "linux")]
mod system {
    use std::fs::{self, File};
    use std::io::{self, Read};

    use rustix::process::{self, PidfdFlags, Signal};

    use super::Process;

    pub(crate) const ADOPTS_ORPHANS: bool = true;

    pub(crate) fn adopt_orphans() -> io::Result<()> {
        // Only for those who read `top`, where it would be called `exe`.
        _ = fs::write("/proc/self/comm", crate::watchdog::NAME);
        Ok(process::set_child_subreaper(Some(process::getpid()))?)
    }

    pub(super) fn all() -> Vec<Process> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        pids.filter_map(read).collect()
    }

    fn read(pid: u32) -> Option<Process> {
        let mut stat = [0; 1024];
        let length = File::open(format!("/proc/{pid}/stat"))
            .ok()?
            .read(&mut stat)
            .ok()?;
        // The name, in brackets, may hold anything.
        let name_end = stat[..length].iter().rposition(|&byte| byte == b')')?;
        let mut fields = str::from_utf8(&stat[name_end + 1..length])
            .ok()?
            .split_ascii_whitespace();
        Some(Process {
            pid,
            parent: fields.nth(1)?.parse().ok()?,
            group: fields.next()?.parse().ok()?,
            started: fields.nth(16)?.parse().ok()?,
        })
    }

    pub(super) fn with_variable(variable: &str) -> Vec<Process> {
        let has_it = |process: &Process| {
            let environment =
                fs::read(format!("/proc/{}/environ", process.pid)).unwrap_or_default();
            environment
                .split(|&byte| byte == 0)
                .any(|entry| entry == variable.as_bytes())
        };
        all().into_iter().filter(has_it).collect()
    }

    /// The descriptor pins the process before its start time is compared, so a recycled pid is never signalled.
    pub(super) fn signal(seen: Process, signal: Signal) {
        let Some(pid) = super::pid(seen.pid) else {
            return;
        };
        let pinned = process::pidfd_open(pid, PidfdFlags::empty());
        if read(seen.pid).is_some_and(|now| now.started == seen.started) {
            // What a signal fails to end is reported as a survivor.
            _ = match pinned {
                Ok(pinned) => process::pidfd_send_signal(pinned, signal),
                // Some sandboxes have no such descriptors.
                Err(_) => process::kill_process(pid, signal),
            };
        }
    }

    #[cfg(test)]
    mod tests {
        use std::os::unix::process::ExitStatusExt;

        use super::*;

        #[test]
        fn a_later_process_with_the_same_pid_is_not_signalled() {
            let mut child = std::process::Command::new("sleep")
                .arg("60")
                .spawn()
                .unwrap();
            let now = read(child.id()).unwrap();
            let started = now.started - 1;
            signal(Process { started, ..now }, Signal::KILL);
            signal(now, Signal::TERM);
            assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::io;
    use std::process::{Command, Stdio};

    use rustix::process::Signal;

    use super::Process;

    pub(crate) const ADOPTS_ORPHANS: bool = false;

    pub(crate) fn adopt_orphans() -> io::Result<()> {
        Ok(())
    }

    pub(super) fn all() -> Vec<Process> {
        with_variable("")
    }

    /// `-E` appends each process's environment to its command.
    pub(super) fn with_variable(variable: &str) -> Vec<Process> {
        let mut ps = Command::new("/bin/ps");
        ps.args(["-axEww", "-o", "pid=,ppid=,pgid=,command="]);
        let Ok(ps) = ps.stdin(Stdio::null()).stdout(Stdio::piped()).spawn() else {
            return Vec::new();
        };
        let own = ps.id();
        let table = ps
            .wait_with_output()
            .map(|output| output.stdout)
            .unwrap_or_default();
        let parse = |row: &str| {
            let mut fields = row.split_whitespace().map(str::parse);
            Some(Process {
                pid: fields.next()?.ok()?,
                parent: fields.next()?.ok()?,
                group: fields.next()?.ok()?,
            })
        };
        let table = String::from_utf8_lossy(&table);
        let rows = table.lines().filter(|row| row.contains(variable));
        rows.filter_map(parse)
            .filter(|process| process.pid != own)
            .collect()
    }

    /// Nothing here pins a process, so it is signalled only while it is in the group in which it was just seen.
    pub(super) fn signal(seen: Process, signal: Signal) {
        let Some(pid) = super::pid(seen.pid) else {
            return;
        };
        if rustix::process::getpgid(Some(pid)).ok() == super::pid(seen.group) {
            _ = rustix::process::kill_process(pid, signal);
        }
    }
}
