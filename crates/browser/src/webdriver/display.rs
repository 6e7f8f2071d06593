//! An X display for one WebKitGTK, since windows on one display take the focus from each other.

use std::error::Error;
use std::fs;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::Arc;

use greenroom_core::Diagnostic;
use tokio::process::Command;
use x11rb::protocol::xproto::{BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, MOTION_NOTIFY_EVENT};
use x11rb::protocol::xtest::fake_input;
use x11rb::rust_connection::{DefaultStream, RustConnection};
use x11rb::{CURRENT_TIME, NONE};

use super::process::Process;
use crate::{Failure, discover};

/// The socket that is left has no file, which a killed server would leave behind.
const FLAGS: &str = "-displayfd 1 -screen 0 2560x2400x24 -nolisten tcp -nolisten unix -noreset";
const SCHEME: &[u8] = b"MIT-MAGIC-COOKIE-1";

/// With no window manager, the focus is wherever the pointer is. It rests on the toolbar of the window at this corner,
/// which is clear of the place where new ones open.
pub(super) const CORNER: (i16, i16) = (0, 800);
/// What fits on the screen from there, below the toolbars.
pub(super) const LARGEST_PAGE: (u32, u32) = (2560, 1500);
/// Where the windows of other tabs are put.
pub(super) const ASIDE: (i16, i16) = (0, 2300);

const LEFT: u8 = 1;

pub(super) struct Display {
    number: u16,
    process: Process,
    pub pointer: Arc<Pointer>,
}

/// The display's own mouse, which the system follows and WebDriver's is not.
pub(super) struct Pointer(RustConnection);

impl Display {
    /// Only a program that can read `folder` may connect.
    pub(super) async fn start(folder: &Path) -> Result<Self, Diagnostic> {
        let (authority, announced) = (folder.join("Xauthority"), folder.join("display"));
        let mut cookie = [0; 16];
        let xvfb = discover::XVFB.find(None)?;
        let mut process = Process::spawn(&xvfb, folder.join("xvfb.log"), |command| {
            command
                .args(FLAGS.split(' '))
                .arg("-auth")
                .arg(&authority)
                .stdout(fs::File::create(&announced)?);
            getrandom::fill(&mut cookie).map_err(std::io::Error::other)?;
            // Any address and any display, then the scheme and the cookie, each after its length.
            let entry = [b"\xff\xff\0\0\0\0\0\x12", SCHEME, b"\0\x10", &cookie];
            fs::write(&authority, entry.concat())
        })?;
        let number = || async {
            let line = fs::read_to_string(&announced).ok()?;
            line.strip_suffix('\n')?.parse().ok()
        };
        let number = process.until(number).await?;
        let pointer = Pointer::connect(number, &cookie)
            .map_err(|error| process.failure(&error.to_string()))?;
        Ok(Self {
            number,
            process,
            pointer: pointer.into(),
        })
    }

    /// Has a GTK program show its windows here.
    pub(super) fn host(&self, command: &mut Command, folder: &Path) {
        command
            .env("DISPLAY", format!(":{}", self.number))
            .env("XAUTHORITY", folder.join("Xauthority"))
            .env("GDK_BACKEND", "x11")
            // This display has no GPU, and painting through an emulated one is slower.
            .env("WEBKIT_SKIA_ENABLE_CPU_RENDERING", "1")
            // Pages get `en-US` for this, where `C.UTF-8` would give them a language that does not exist.
            .env("LC_ALL", "C")
            // GTK would start a bus, which would outlive it.
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .env("NO_AT_BRIDGE", "1");
    }

    pub(super) async fn end(self) {
        self.process.end().await;
    }
}

impl Pointer {
    fn connect(display: u16, cookie: &[u8]) -> Result<Self, Box<dyn Error>> {
        let socket = abstract_socket(&format!("/tmp/.X11-unix/X{display}"))?;
        let (stream, _) = DefaultStream::from_unix_stream(socket)?;
        let (scheme, cookie) = (SCHEME.into(), cookie.into());
        let connection =
            RustConnection::connect_to_stream_with_auth_info(stream, 0, scheme, cookie)?;
        Ok(Self(connection))
    }

    pub(super) fn move_to(&self, place: (i16, i16)) -> Result<(), Failure> {
        self.send(MOTION_NOTIFY_EVENT, 0, place)
    }

    pub(super) fn click(&self) -> Result<(), Failure> {
        self.send(BUTTON_PRESS_EVENT, LEFT, (0, 0))?;
        self.send(BUTTON_RELEASE_EVENT, LEFT, (0, 0))
    }

    pub(super) fn rest(&self) -> Result<(), Failure> {
        self.move_to((CORNER.0 + 2, CORNER.1 + 2))
    }

    fn send(&self, event: u8, detail: u8, (x, y): (i16, i16)) -> Result<(), Failure> {
        let sent = fake_input(&self.0, event, detail, CURRENT_TIME, NONE, x, y, 0);
        let taken = sent.map_err(Into::into).and_then(|sent| sent.check());
        taken.map_err(|error| Failure::new(format!("WebKit's display has gone: {error}")))
    }
}

#[cfg(target_os = "linux")]
fn abstract_socket(name: &str) -> std::io::Result<UnixStream> {
    use std::os::linux::net::SocketAddrExt;
    UnixStream::connect_addr(&std::os::unix::net::SocketAddr::from_abstract_name(name)?)
}

#[cfg(not(target_os = "linux"))]
fn abstract_socket(_: &str) -> std::io::Result<UnixStream> {
    Err(std::io::ErrorKind::Unsupported.into())
}
