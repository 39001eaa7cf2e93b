//! An Xvfb server, and helpers that drive and inspect its clients.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use softraster::Image;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, MapState,
};
use x11rb::rust_connection::RustConnection;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_softraster");
/// The width and height of the X screen.
pub(crate) const SCREEN_SIZE: (i16, i16) = (1600, 1000);

/// A child process that is killed on drop.
pub(crate) struct Process(pub(crate) Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Process {
    /// Waits for the process to exit, and asserts that it succeeded.
    pub(crate) fn assert_exits_successfully(&mut self) {
        assert!(wait_until("the process exits", || self.0.try_wait().unwrap()).success());
    }

    /// Waits until the process uses no CPU time for 300 ms.
    pub(crate) fn wait_until_idle(&self) {
        wait_until("the process is idle", || {
            let initial_ticks = self.read_cpu_ticks();
            std::thread::sleep(Duration::from_millis(300));
            (self.read_cpu_ticks() == initial_ticks).then_some(())
        });
    }

    /// Returns `utime + stime` from `/proc/PID/stat`, in clock ticks.
    fn read_cpu_ticks(&self) -> u64 {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.0.id())).unwrap();
        stat.rsplit(')')
            .next()
            .unwrap()
            .split(' ')
            .skip(12)
            .take(2)
            .map(|ticks| ticks.parse::<u64>().unwrap())
            .sum()
    }
}

/// Calls `poll` until it returns a value. Panics with `description` after a 30-second timeout.
#[track_caller]
pub(crate) fn wait_until<T>(description: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(30);
    loop {
        if let Some(result) = poll() {
            return result;
        }
        assert!(Instant::now() < deadline, "timed out waiting until {description}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// A private Xvfb server, with no window manager, and a connection to it.
pub(crate) struct Desktop {
    pub(crate) x11: RustConnection,
    display: String,
    _server: Process,
}

impl Desktop {
    pub(crate) fn start() -> Self {
        let screen = format!("{}x{}x24", SCREEN_SIZE.0, SCREEN_SIZE.1);
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &screen]);
        let mut server = Process(
            command
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb is installed"),
        );
        let display_number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{display_number}");
        Self { x11: RustConnection::connect(Some(&display)).unwrap().0, display, _server: server }
    }

    /// Builds a command that runs `program` on this display with a HiDPI `scale_factor`.
    pub(crate) fn command(
        &self,
        program: impl AsRef<std::ffi::OsStr>,
        arguments: &str,
        scale_factor: &str,
    ) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .env("WINIT_X11_SCALE_FACTOR", scale_factor);
        command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    /// Starts `softraster demo`, and returns its process and window id.
    pub(crate) fn spawn_demo(&self, arguments: &str, scale_factor: &str) -> (Process, u32) {
        (
            Process(
                self.command(PROGRAM, &format!("demo {arguments}"), scale_factor).spawn().unwrap(),
            ),
            self.wait_for_window(),
        )
    }

    /// Waits for a window, and gives it the focus as a window manager would.
    pub(crate) fn wait_for_window(&self) -> u32 {
        let is_viewable = |&window: &u32| {
            let attributes = self.x11.get_window_attributes(window).unwrap().reply();
            attributes.is_ok_and(|attributes| attributes.map_state == MapState::VIEWABLE)
        };
        let list_windows = || {
            self.x11.query_tree(self.x11.setup().roots[0].root).unwrap().reply().unwrap().children
        };
        let window = wait_until("a window opens", || list_windows().into_iter().find(is_viewable));
        self.run_xdotool(&format!("windowfocus --sync {window}"));
        window
    }

    pub(crate) fn run_xdotool(&self, arguments: &str) {
        assert!(
            self.command("xdotool", arguments, "1")
                .status()
                .expect("xdotool is installed")
                .success()
        );
    }

    /// Returns the contents of `window`, or `None` if it is destroyed or unmapped.
    pub(crate) fn capture_window(&self, window: u32) -> Option<Image> {
        let geometry = self.x11.get_geometry(window).unwrap().reply().ok()?;
        let request = self.x11.get_image(
            ImageFormat::Z_PIXMAP,
            window,
            0,
            0,
            geometry.width,
            geometry.height,
            u32::MAX,
        );
        let bytes = request
            .unwrap()
            .reply()
            .ok()?
            .data
            .chunks(4)
            .flat_map(|bgr| [bgr[2], bgr[1], bgr[0], 255])
            .collect();
        Image::from_bytes(geometry.width.into(), geometry.height.into(), bytes).ok()
    }

    /// Waits until the contents of `window` satisfy `predicate`.
    #[track_caller]
    pub(crate) fn wait_for_contents(
        &self,
        window: u32,
        description: &str,
        predicate: impl Fn(&Image) -> bool,
    ) {
        wait_until(description, || self.capture_window(window).filter(&predicate));
    }

    /// Sends `WM_DELETE_WINDOW`, as the close button does.
    pub(crate) fn close_window(&self, window: u32) {
        let intern_atom = |name: &str| {
            self.x11.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
        };
        let event = ClientMessageEvent::new(
            32,
            window,
            intern_atom("WM_PROTOCOLS"),
            [intern_atom("WM_DELETE_WINDOW"), 0, 0, 0, 0],
        );
        self.x11.send_event(false, window, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    }
}
