//! A child's three pipes, served together so that neither side ever waits on the other.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::path::PathBuf;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use smallvec::SmallVec;

use super::procfs;
use crate::program::platform::{Readiness, Streams};

pub struct Pipes {
    stdin: Option<ChildStdin>,
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    has_refused_input: bool,
}

impl Pipes {
    pub fn of(child: &mut Child) -> io::Result<Self> {
        let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let pipes = Self { stdin, stdout, stderr, has_refused_input: false };
        pipes.awaited(true).iter().try_for_each(|pipe| rustix::io::ioctl_fionbio(pipe, true))?;
        Ok(pipes)
    }

    fn awaited(&self, has_input: bool) -> SmallVec<[PollFd<'_>; 3]> {
        let pipes = [
            (self.stdout.as_ref().map(AsFd::as_fd), PollFlags::IN),
            (self.stderr.as_ref().map(AsFd::as_fd), PollFlags::IN),
            (self.stdin.as_ref().filter(|_| has_input).map(AsFd::as_fd), PollFlags::OUT),
        ];
        pipes.into_iter().filter_map(|(pipe, event)| Some(PollFd::from_borrowed_fd(pipe?, event))).collect()
    }

    pub fn write(&mut self, input: &mut &[u8]) {
        match self.stdin.as_mut().filter(|_| !input.is_empty()).map(|stdin| stdin.write(input)) {
            Some(Ok(written)) => *input = &input[written..],
            Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => {}
            // A program need not read its input.
            Some(Err(_)) => (*input, self.has_refused_input) = (&[], true),
            None => *input = &[],
        }
    }

    pub fn has_unread_input(&self) -> bool {
        let waiting = self.stdin.as_ref().and_then(|stdin| rustix::io::ioctl_fionread(stdin).ok());
        self.has_refused_input || waiting > Some(0)
    }

    /// What /proc calls the pipe to its stdin.
    pub fn input_name(&self) -> Option<PathBuf> {
        procfs::file_name(rustix::process::getpid(), self.stdin.as_ref()?.as_raw_fd())
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    pub fn wait(&self, has_input: bool, patience: Duration) -> io::Result<Readiness> {
        let mut awaited = self.awaited(has_input);
        if awaited.is_empty() {
            return Ok(Readiness::Closed);
        }
        let patience = Timespec::try_from(patience).map_err(io::Error::other)?;
        let ready = rustix::io::retry_on_intr(|| rustix::event::poll(&mut awaited, Some(&patience)))?;
        Ok(if ready > 0 { Readiness::Ready } else { Readiness::Quiet })
    }

    /// Reads what is waiting. A pipe holds less than is read at once.
    pub fn read(&mut self, streams: &mut Streams) -> io::Result<()> {
        read_some(&mut self.stdout, &mut streams.stdout)?;
        read_some(&mut self.stderr, &mut streams.stderr)
    }
}

/// Reads up to a bound, and closes the pipe at its end.
fn read_some(pipe: &mut Option<impl Read>, bytes: &mut Vec<u8>) -> io::Result<()> {
    const MOST: usize = 2 << 20;
    match pipe.as_mut().map(|pipe| pipe.take(MOST as u64).read_to_end(bytes)) {
        Some(Ok(..MOST)) => *pipe = None,
        Some(Err(error)) if error.kind() != ErrorKind::WouldBlock => return Err(error),
        _ => {}
    }
    Ok(())
}
