//! Every native method through which the JDK changes the world, and how to word each.

use self::Subject::{Address, Bytes, Descriptor, File, Nothing, Number, Text};
use super::super::descriptors::{OUTPUT_STREAM, UNIX_FILES};

pub struct Effect {
    pub classes: &'static [&'static str],
    pub method: &'static str,
    /// What the program would do. `{}` stands for the subject.
    pub words: &'static str,
    pub subject: Subject,
    /// The index of an argument of flags, and those that make the call an effect.
    pub only_with: Option<(usize, i32)>,
    /// The new name, if it renames.
    pub destination: Subject,
}

/// What is acted on: the index of an argument, by its type.
#[derive(Clone, Copy)]
pub enum Subject {
    Nothing,
    /// A `String`.
    Text(usize),
    /// A `java.io.File`.
    File(usize),
    /// The address of a C string.
    Address(usize),
    /// A C string in a `byte[]`.
    Bytes(usize),
    Descriptor(usize),
    Number(usize),
}

const fn effect(
    classes: &'static [&'static str],
    method: &'static str,
    words: &'static str,
    subject: Subject,
) -> Effect {
    Effect { classes, method, words, subject, only_with: None, destination: Nothing }
}

const fn with_flags(argument: usize, flags: i32, effect: Effect) -> Effect {
    Effect { only_with: Some((argument, flags)), ..effect }
}

const fn renaming_to(destination: Subject, effect: Effect) -> Effect {
    Effect { destination, ..effect }
}

impl Effect {
    pub fn creates_folder(&self) -> bool {
        self.words == CREATE_FOLDER
    }

    /// Whether it changes a file's contents or name. None of these has more than four arguments.
    pub fn changes_contents(&self) -> bool {
        [WRITE, CREATE, CREATE_FOLDER, DELETE, RENAME].contains(&self.words)
    }
}

const WRITE: &str = "write {}";
const CREATE: &str = "create {}";
const CREATE_FOLDER: &str = "create the folder {}";
const DELETE: &str = "delete {}";
const RENAME: &str = "rename {}";
const PERMISSIONS: &str = "change the permissions of {}";
const OWNER: &str = "change the owner of {}";
const TIMES: &str = "change the times of {}";
const ATTRIBUTES: &str = "change the attributes of {}";
const NETWORK: &str = "use the network";
const SIGNAL: &str = "signal process {}";
const SOUND: &str = "use a sound device";

const OPEN_TO_CHANGE: i32 = libc::O_WRONLY | libc::O_RDWR | libc::O_CREAT | libc::O_TRUNC;
/// `RandomAccessFile`'s own flags: read-write, and delete on close.
const RANDOM_ACCESS_TO_CHANGE: i32 = 2 | 16;

const FILES: &[&str] = &["java.io.UnixFileSystem"];
const PREFERENCES: &[&str] = &["java.util.prefs.FileSystemPreferences"];
const ADDRESSES: &[&str] = &["java.net.Inet4AddressImpl", "java.net.Inet6AddressImpl"];
const INTERFACES: &[&str] = &["java.net.NetworkInterface"];
const ATTACH: &[&str] = &["sun.tools.attach.VirtualMachineImpl"];

/// A method is named without the `0` that it has in some JDKs. One that a JDK lacks is never linked.
#[rustfmt::skip]
pub static EFFECTS: [Effect; 59] = [
    effect(OUTPUT_STREAM, "open", WRITE, Text(0)),
    with_flags(1, RANDOM_ACCESS_TO_CHANGE, effect(&["java.io.RandomAccessFile"], "open", WRITE, Text(0))),
    effect(FILES, "createFileExclusively", CREATE, Text(0)),
    effect(FILES, "createDirectory", CREATE_FOLDER, File(0)),
    effect(FILES, "delete", DELETE, File(0)),
    renaming_to(File(1), effect(FILES, "rename", RENAME, File(0))),
    effect(FILES, "setPermission", PERMISSIONS, File(0)),
    effect(FILES, "setReadOnly", PERMISSIONS, File(0)),
    effect(FILES, "setLastModifiedTime", TIMES, File(0)),

    with_flags(1, OPEN_TO_CHANGE, effect(UNIX_FILES, "open", WRITE, Address(0))),
    with_flags(2, OPEN_TO_CHANGE, effect(UNIX_FILES, "openat", WRITE, Address(1))),
    effect(UNIX_FILES, "link", CREATE, Address(1)),
    effect(UNIX_FILES, "symlink", CREATE, Address(1)),
    effect(UNIX_FILES, "mknod", CREATE, Address(0)),
    effect(UNIX_FILES, "mkdir", CREATE_FOLDER, Address(0)),
    effect(UNIX_FILES, "unlink", DELETE, Address(0)),
    effect(UNIX_FILES, "unlinkat", DELETE, Address(1)),
    effect(UNIX_FILES, "rmdir", DELETE, Address(0)),
    renaming_to(Address(1), effect(UNIX_FILES, "rename", RENAME, Address(0))),
    renaming_to(Address(3), effect(UNIX_FILES, "renameat", RENAME, Address(1))),
    effect(UNIX_FILES, "chmod", PERMISSIONS, Address(0)),
    effect(UNIX_FILES, "fchmod", PERMISSIONS, Descriptor(0)),
    effect(UNIX_FILES, "fchmodat", PERMISSIONS, Address(1)),
    effect(UNIX_FILES, "chown", OWNER, Address(0)),
    effect(UNIX_FILES, "lchown", OWNER, Address(0)),
    effect(UNIX_FILES, "fchown", OWNER, Descriptor(0)),
    effect(UNIX_FILES, "utimes", TIMES, Address(0)),
    effect(UNIX_FILES, "lutimes", TIMES, Address(0)),
    effect(UNIX_FILES, "futimes", TIMES, Descriptor(0)),
    effect(UNIX_FILES, "futimens", TIMES, Descriptor(0)),
    effect(UNIX_FILES, "utimensat", TIMES, Address(1)),
    effect(UNIX_FILES, "fsetxattr", ATTRIBUTES, Descriptor(0)),
    effect(UNIX_FILES, "fremovexattr", ATTRIBUTES, Descriptor(0)),
    effect(&["sun.nio.fs.BsdNativeDispatcher"], "clonefile", CREATE, Address(1)),
    effect(&["sun.nio.fs.BsdNativeDispatcher"], "setattrlist", TIMES, Address(0)),
    effect(&["sun.nio.fs.BsdNativeDispatcher"], "fsetattrlist", TIMES, Descriptor(0)),

    effect(PREFERENCES, "lockFile", WRITE, Text(0)),
    effect(PREFERENCES, "chmod", PERMISSIONS, Text(0)),
    effect(&["com.sun.management.internal.HotSpotDiagnostic"], "dumpHeap", WRITE, Text(0)),
    effect(&["com.sun.management.internal.DiagnosticCommandImpl"], "executeDiagnosticCommand", "run the diagnostic command {}", Text(0)),

    effect(&["sun.nio.ch.Net", "sun.nio.ch.UnixDomainSockets", "sun.nio.ch.sctp.SctpNet"], "socket", NETWORK, Nothing),
    effect(&["java.net.PlainSocketImpl"], "socketCreate", NETWORK, Nothing),
    effect(&["java.net.PlainDatagramSocketImpl"], "datagramSocketCreate", NETWORK, Nothing),
    effect(ADDRESSES, "lookupAllHostAddr", "use the network to look up {}", Text(0)),
    effect(ADDRESSES, "getHostByAddr", NETWORK, Nothing),
    effect(ADDRESSES, "isReachable", NETWORK, Nothing),
    effect(INTERFACES, "getAll", NETWORK, Nothing),
    effect(INTERFACES, "getByName", NETWORK, Nothing),
    effect(INTERFACES, "getByIndex", NETWORK, Nothing),
    effect(INTERFACES, "getByInetAddress", NETWORK, Nothing),

    effect(&["java.lang.ProcessImpl"], "forkAndExec", "start the process {}", Bytes(2)),
    effect(&["java.lang.ProcessHandleImpl"], "destroy", SIGNAL, Number(0)),
    effect(&["jdk.internal.misc.Signal"], "raise", "raise signal {}", Number(0)),
    effect(ATTACH, "sendQuitTo", SIGNAL, Number(0)),
    effect(ATTACH, "checkCatchesAndSendQuitTo", SIGNAL, Number(0)),
    effect(ATTACH, "socket", NETWORK, Nothing),

    effect(&["com.sun.media.sound.DirectAudioDevice", "com.sun.media.sound.PortMixer"], "nOpen", SOUND, Nothing),
    effect(&["com.sun.media.sound.MidiOutDevice", "com.sun.media.sound.MidiInDevice"], "nOpen", SOUND, Nothing),
    effect(&["sun.print.CUPSPrinter"], "canConnect", NETWORK, Nothing),
];
