//! Runs programs unchanged on a `pocld` server on loopback, when the selected driver has one.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, PipeWriter};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, iter, thread};

use anyhow::ensure;
use skips::skip;

use crate::{command, command_within, uses_the_loader};

const ALGORITHMS: &str = env!("CARGO_BIN_EXE_algorithms");
const DEMO: &str = env!("CARGO_BIN_EXE_demo");

struct Server {
    process: Child,
    port: u16,
    /// The open ends of the clients' standard inputs.
    inputs: Vec<PipeWriter>,
}

impl Server {
    fn start() -> Option<Self> {
        let vendors = PathBuf::from(env::var_os("OCL_ICD_VENDORS").unwrap_or_default());
        let pocld = vendors.join("../../../bin/pocld");
        if !pocld.is_file() {
            skip!("the selected driver has no pocld; PoCL 7 of `--all-drivers` has");
            return None;
        }
        let port = free_ports();
        let mut pocld = Command::new(pocld);
        pocld.args(["--address", "127.0.0.1", "--port", &port.to_string()]);
        let process = pocld.env_remove("POCL_DEVICES").spawn().unwrap();
        let mut server = Self {
            process,
            port,
            inputs: Vec::new(),
        };
        // A trial connection would count as a client, so this looks for the listening socket.
        let listening = format!("0100007F:{:04X} 00000000:0000 0A", port + 1);
        for _ in 0..600 {
            if fs::read_to_string("/proc/net/tcp")
                .unwrap()
                .contains(&listening)
            {
                return Some(server);
            }
            assert_eq!(server.process.try_wait().unwrap(), None, "pocld has ended");
            thread::sleep(Duration::from_millis(100));
        }
        panic!("pocld does not listen");
    }

    /// A program whose only device is the server's.
    fn client(&mut self, seconds: u32, program: impl AsRef<OsStr>) -> Command {
        // PoCL 7.1 reconnects for ever if standard input is readable, as /dev/null always is.
        let (silent, open_end) = io::pipe().unwrap();
        self.inputs.push(open_end);
        let mut client = command_within(seconds, program);
        client
            .stdin(silent)
            .env_remove("CLARET_DEVICE")
            .env("POCL_DEVICES", "remote")
            .env(
                "POCL_REMOTE0_PARAMETERS",
                format!("127.0.0.1:{}/0", self.port),
            );
        client
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The first of the three ports in a row that a server takes.
fn free_ports() -> u16 {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    loop {
        let first = bind(0).unwrap();
        let port = first.local_addr().unwrap().port();
        if port < u16::MAX - 1 && bind(port + 1).is_ok() && bind(port + 2).is_ok() {
            return port;
        }
    }
}

/// Blurs `sharp.png` of `folder`.
fn blur(demo: &mut Command, folder: &Path) -> anyhow::Result<Vec<u8>> {
    let end = demo
        .current_dir(folder)
        .args(["sharp.png", "soft.png"])
        .output()?;
    ensure!(end.status.success(), "{end:?}");
    let soft = image::open(folder.join("soft.png"))?.into_bytes();
    fs::remove_file(folder.join("soft.png"))?;
    Ok(soft)
}

/// Fails if a client does, and panics at a wrong result.
fn attempt(mut server: Server, folder: &Path) -> anyhow::Result<()> {
    let local = blur(&mut command(DEMO), folder).unwrap();
    assert!(blur(&mut server.client(120, DEMO), folder)? == local);
    kill_under_a_client(server, 120, Duration::ZERO)
}

/// Kills the server `delay` after the first round. Panics at a wrong result, and fails unless the
/// client ends with an error within `seconds` of its start.
fn kill_under_a_client(mut server: Server, seconds: u32, delay: Duration) -> anyhow::Result<()> {
    let mut client = server.client(seconds, ALGORITHMS);
    client
        .arg("--repeat")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut client = client.spawn()?;
    let mut rounds = BufReader::new(client.stdout.take().unwrap()).lines();
    let first = rounds.next().transpose()?.unwrap_or_default();
    thread::sleep(delay);
    drop(server);
    let end = client.wait_with_output()?;
    let complaint = String::from_utf8_lossy(&end.stderr);
    assert!(!complaint.contains("wrong result"), "{complaint}");
    ensure!(
        first.contains("are right") && end.status.code() == Some(1),
        "{end:?}"
    );
    println!("after the server died: {complaint}");
    Ok(())
}

#[test]
fn the_demo_and_the_algorithms_run_remotely_and_fail_when_the_server_dies() {
    let folder = tempfile::tempdir().unwrap();
    let pixel = |x, y| image::Rgba([x as u8 * 4, y as u8 * 5, (x * y) as u8, 255]);
    image::RgbaImage::from_fn(61, 47, pixel)
        .save(folder.path().join("sharp.png"))
        .unwrap();

    // On a busy machine, PoCL 7.1's client now and then writes a time stamp into the stack of a
    // call that has returned, which ends the program in any way.
    let is_good = |outcome: anyhow::Result<()>| {
        (outcome.inspect_err(|error| println!("an attempt failed: {error}"))).is_ok()
    };
    let Some(first) = uses_the_loader().then(Server::start).flatten() else {
        return;
    };
    let mut servers = iter::once(first).chain(iter::from_fn(Server::start));
    let mut attempts = servers.by_ref().take(5);
    assert!(attempts.any(|server| is_good(attempt(server, folder.path()))));

    // About one kill in 15 finds a read in flight, which the driver calls a success.
    let kills = (0..20).zip(servers);
    let kills = kills
        .map(|(turn, server)| kill_under_a_client(server, 20, Duration::from_millis(5 * turn)));
    assert!(kills.map(is_good).filter(|&good| good).count() >= 10);
}
