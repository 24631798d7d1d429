//! Ending all that a command started, on Windows: a job object holds every descendant.
#![expect(unsafe_code, reason = "job objects have no interface in the standard library")]

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::ptr::null;
use std::time::{Duration, SystemTime};

use windows_sys::Win32::Foundation::{FILETIME, STILL_ACTIVE};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, GetExitCodeProcess, GetProcessTimes, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION,
};

use super::End;
use crate::Environment;

/// The standard library starts `.cmd` and `.bat` files through `cmd.exe`, with safe quoting.
pub fn process(file: &Path, _name: &str) -> Command {
    let mut process = Command::new(file);
    process.creation_flags(CREATE_NO_WINDOW);
    process
}

pub fn shell(line: &str, cwd: &Path, environment: &Environment) -> io::Result<Command> {
    let shell = environment.get("COMSPEC").and_then(|path| path.to_str()).unwrap_or("cmd");
    let mut process = super::prepare(shell, cwd, environment)?;
    // With /s, cmd drops the outer quotes and takes the rest as typed.
    process.args(["/d", "/s", "/c"]).raw_arg(format!("\"{line}\""));
    Ok(process)
}

pub fn end(status: ExitStatus) -> End {
    End::Exited(status.code().unwrap_or(-1))
}

/// Windows does not show one process another's variables, so nothing can be found by a mark.
pub fn mark(_environment: &mut Environment, _name: &str) {}

pub fn end_marked(_name: &str) {}

/// A command and its descendants.
pub struct Family(OwnedHandle);

impl Family {
    pub fn spawn(mut process: Command, _environment: &Environment) -> io::Result<(Child, Self)> {
        // SAFETY: both arguments may be null, and the result is null or a handle that nothing else owns.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut child = process.spawn()?;
        // SAFETY: both handles are open for the length of the call.
        if unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) } == 0 {
            let error = io::Error::last_os_error();
            if child.try_wait()?.is_none() {
                child.kill()?;
                return Err(error);
            }
        }
        Ok((child, Self(job)))
    }

    pub fn end(self, _pause: impl FnMut(Duration)) {
        // SAFETY: the handle is open for the length of the call.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

/// How long the process has been running, if it is.
pub fn age(id: u32) -> Option<Duration> {
    // SAFETY: the result is null or a handle that nothing else owns.
    let process =
        unsafe { HandleOrNull::from_raw_handle(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, id)) };
    let process = OwnedHandle::try_from(process).ok()?;
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    let mut code = 0;
    // SAFETY: the handle is open, and every pointer is to a local of the right type.
    let running = unsafe {
        GetProcessTimes(process.as_raw_handle(), &mut created, &mut exited, &mut kernel, &mut user) != 0
            && GetExitCodeProcess(process.as_raw_handle(), &mut code) != 0
            && code.cast_signed() == STILL_ACTIVE
    };
    // Windows counts tenths of a microsecond since 1601.
    let since_1601 = (u64::from(created.dwHighDateTime) << 32 | u64::from(created.dwLowDateTime)) / 10;
    let since_1970 = Duration::from_micros(since_1601).saturating_sub(Duration::from_secs(11_644_473_600));
    running.then(|| (SystemTime::UNIX_EPOCH + since_1970).elapsed().unwrap_or_default())
}
