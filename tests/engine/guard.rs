//! Typing never changes the world.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use jlive::program::Ending;

use crate::session::{Session, on_each_jdk};
use crate::support::kernel::without_kernel_guard;
use crate::support::processes::is_running;

/// Code with a side effect, and how its hold is worded. `PORT` and `PID` are the test's own.
#[rustfmt::skip]
const EFFECTS: &[(&str, &str)] = &[
    (r#"new PrintWriter("out.txt");"#, "write out.txt"),
    (r#"new FileWriter("keep.txt", true);"#, "write keep.txt"),
    (r#"new RandomAccessFile("keep.txt", "rw");"#, "write keep.txt"),
    (r#"new File("new").createNewFile();"#, "create new"),
    (r#"File.createTempFile("tmp", "", new File("box"));"#, "create box/tmp"),
    (r#"new File("a/b").mkdirs();"#, "create the folder a/b"),
    (r#"new File("keep.txt").delete();"#, "delete keep.txt"),
    (r#"new File("keep.txt").renameTo(new File("moved"));"#, "rename keep.txt"),
    (r#"new File("keep.txt").setExecutable(true);"#, "change the permissions of keep.txt"),
    (r#"new File("keep.txt").setReadOnly();"#, "change the permissions of keep.txt"),
    (r#"new File("keep.txt").setLastModified(0);"#, "change the times of keep.txt"),
    (r#"Files.writeString(Path.of("keep.txt"), "");"#, "write keep.txt"),
    (r#"Files.createFile(Path.of("new"));"#, "write new"),
    (r#"Files.copy(Path.of("keep.txt"), Path.of("copy"));"#, "write copy"),
    (r#"Files.createDirectory(Path.of("new"));"#, "create the folder new"),
    (r#"Files.delete(Path.of("keep.txt"));"#, "delete keep.txt"),
    (r#"Files.delete(Path.of("box"));"#, "delete box"),
    (r#"Files.move(Path.of("keep.txt"), Path.of("moved"));"#, "rename keep.txt"),
    (r#"Files.createLink(Path.of("new"), Path.of("keep.txt"));"#, "create new"),
    (r#"Files.createSymbolicLink(Path.of("new"), Path.of("keep.txt"));"#, "create new"),
    (r#"Files.setPosixFilePermissions(Path.of("keep.txt"), Set.of());"#, "change the permissions of keep.txt"),
    (r#"Files.setAttribute(Path.of("keep.txt"), "unix:uid", 1);"#, "change the owner of keep.txt"),
    (r#"Files.setAttribute(Path.of("keep.txt"), "unix:gid", 1, LinkOption.NOFOLLOW_LINKS);"#, "change the owner of keep.txt"),
    (r#"Files.setLastModifiedTime(Path.of("keep.txt"), FileTime.fromMillis(0));"#, "change the times of keep.txt"),
    (r#"Files.setAttribute(Path.of("keep.txt"), "user:tag", new byte[1]);"#, "change the attributes of keep.txt"),
    (r#"Files.newByteChannel(Path.of("keep.txt"), StandardOpenOption.DELETE_ON_CLOSE);"#, "delete keep.txt"),
    (r#"((SecureDirectoryStream<Path>) Files.newDirectoryStream(Path.of("."))).deleteFile(Path.of("keep.txt"));"#, "delete keep.txt"),
    (r#"var d = (SecureDirectoryStream<Path>) Files.newDirectoryStream(Path.of(".")); d.move(Path.of("box"), d, Path.of("b"));"#, "rename box"),
    (r#"new java.util.logging.FileHandler("log");"#, "write log.lck"),
    (r#"System.setProperty("java.util.prefs.userRoot", "box"); java.util.prefs.Preferences.userRoot();"#, "create the folder"),
    (r#"java.lang.management.ManagementFactory.getPlatformMXBean(com.sun.management.HotSpotDiagnosticMXBean.class).dumpHeap("h.hprof", true);"#, "write h.hprof"),
    (r#"new Socket("127.0.0.1", PORT);"#, "use the network"),
    (r#"URI.create("http://127.0.0.1:PORT/").toURL().openStream();"#, "use the network"),
    (r#"new ServerSocket(0, 1, InetAddress.getLoopbackAddress());"#, "use the network"),
    (r#"new DatagramSocket(0, InetAddress.getLoopbackAddress());"#, "use the network"),
    (r#"java.nio.channels.SocketChannel.open(UnixDomainSocketAddress.of("box/socket"));"#, "use the network"),
    (r#"InetAddress.getByName("localhost");"#, "use the network to look up localhost"),
    (r#"InetAddress.getLoopbackAddress().isReachable(10);"#, "use the network"),
    (r#"new ProcessBuilder("touch", "new").start();"#, "start the process touch"),
    (r#"ProcessHandle.of(PID).get().destroyForcibly();"#, "signal process"),
    (r#"new javax.swing.JFrame().setVisible(true);"#, "open a window"),
    (r#"javax.swing.JOptionPane.showMessageDialog(null, "hi");"#, "open a window"),
    (r#"var t = new Thread(() -> new File("keep.txt").delete()); t.start(); t.join();"#, "delete keep.txt"),
    (r#"Runtime.getRuntime().addShutdownHook(new Thread(() -> new File("keep.txt").delete())); System.exit(0);"#, "delete keep.txt"),
];

/// All that can be changed about the entries of `folder`.
fn state(folder: &Path) -> Vec<String> {
    let describe = |entry: fs::DirEntry| {
        let at = entry.metadata().unwrap();
        let inside = if at.is_dir() { state(&entry.path()) } else { Vec::new() };
        format!(
            "{:?} {:?} {inside:?}",
            entry.file_name(),
            (at.len(), at.mode(), at.ctime(), at.ctime_nsec())
        )
    };
    fs::read_dir(folder).unwrap().flatten().map(describe).collect()
}

fn holds_every_effect(session: &mut Session) {
    session.sandbox.write("keep.txt", "precious");
    fs::create_dir(session.sandbox.path("box")).unwrap();
    let before = state(&session.sandbox.folder());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let mut bystander =
        session.sandbox.command("cat").stdin(std::process::Stdio::piped()).spawn().unwrap();
    for (code, words) in EFFECTS {
        let code = code.replace("PORT", &listener.local_addr().unwrap().port().to_string());
        let code = code.replace("PID", &bystander.id().to_string());
        let outcome = session.run(&format!(
            "System.out.print(\"before\"); try {{\n{code}\n}} catch (Throwable t) {{ t.printStackTrace(); }} finally {{ System.out.print(\"after\"); }}"
        ));
        assert_eq!(outcome.ending, Ending::Held, "{code}: {}", session.output);
        assert!(outcome.message.starts_with(&format!("would {words}")), "{code}: {outcome:?}");
        assert_eq!(outcome.place.map(|place| place.line), Some(4), "{code}");
        assert!(
            session.output.starts_with("before") && !session.output.contains("after"),
            "{code}: {}",
            session.output
        );
    }
    assert_eq!(
        session.run(r#"new File("keep.txt").deleteOnExit();"#).message,
        "would delete keep.txt"
    );
    assert_eq!(state(&session.sandbox.folder()), before);
    assert!(listener.accept().is_err() && is_running(bystander.id()));
    bystander.wait().unwrap();
}

#[test]
fn every_effect_is_held_at_its_line() {
    on_each_jdk(holds_every_effect);
}

#[test]
fn the_jvms_layer_holds_them_without_the_kernel() {
    without_kernel_guard(|| {
        assert!(!jlive::engine::Engine::kernel_guards());
        on_each_jdk(holds_every_effect);
    });
}

#[test]
fn the_kernel_stops_native_code() {
    on_each_jdk(|session| {
        // Calling C from Java is final from this version on.
        if session.jdk.version < 22 {
            return;
        }
        let kept = session.sandbox.write("keep.txt", "precious");
        let output = session.output_of(
            r#"var linker = java.lang.foreign.Linker.nativeLinker();
            var number = java.lang.foreign.ValueLayout.JAVA_INT;
            var type = java.lang.foreign.FunctionDescriptor.of(number, java.lang.foreign.ValueLayout.ADDRESS, number);
            var name = java.lang.foreign.Arena.global().allocateFrom("keep.txt");
            for (String call : List.of("access", "creat", "chmod", "truncate", "unlink"))
                System.out.print(call + "=" + linker.downcallHandle(linker.defaultLookup().find(call).get(), type).invoke(name, 0) + " ");"#,
        );
        assert!(output.ends_with("access=0 creat=-1 chmod=-1 truncate=-1 unlink=-1 "), "{output}");
        assert_eq!(fs::read_to_string(kept).unwrap(), "precious");
    });
}

#[test]
fn harmless_code_is_not_held() {
    #[rustfmt::skip]
    const HARMLESS: &[(&str, &str)] = &[
        (r#"Files.readString(Path.of("data.txt")) + new Scanner(new File("data.txt")).next() + new RandomAccessFile("data.txt", "r").length()"#, "42422"),
        (r#"Files.createDirectories(Path.of(".")).isAbsolute() & new File(".").mkdir()"#, "false"),
        (r#"Files.walk(Path.of(".")).count()"#, "2"),
        (r#"new java.security.SecureRandom().nextInt(1) + java.security.SecureRandom.getInstance("SHA1PRNG").nextInt(1) + UUID.randomUUID().version()"#, "4"),
        (r#"String.format(Locale.GERMANY, "%,.1f", 1234.5) + java.text.NumberFormat.getCurrencyInstance(Locale.US).format(2)"#, "1.234,5$2.00"),
        (r#"java.time.Instant.EPOCH.atZone(java.time.ZoneId.of("Asia/Tokyo")).getHour() + "" + (TimeZone.getDefault() != null)"#, "9true"),
        (r#"((Callable<String>) () -> { java.util.logging.Logger.getGlobal().info("logged"); return ""; }).call()"#, "INFO: logged\n"),
        (r#"CompletableFuture.supplyAsync(() -> java.util.stream.IntStream.range(0, 9).parallel().sum()).get()"#, "36"),
        (r#"new PrintStream("/dev/null").append('x').checkError()"#, "false"),
        (r#"((Callable<Object>) () -> { var pipe = java.nio.channels.Pipe.open(); var reading = new FutureTask<>(() -> pipe.source().read(java.nio.ByteBuffer.allocate(1)));
            var t = new Thread(reading); t.start(); while (t.getStackTrace().length == 0 || !t.getStackTrace()[0].isNativeMethod()) Thread.yield();
            pipe.source().close(); t.join(); return reading.isDone(); }).call()"#, "true"),
        (r#"java.nio.channels.Selector.open().selectNow()"#, "0"),
        (r#"new java.awt.image.BufferedImage(2, 2, 1).getRGB(0, 0) + new java.awt.Point(1, 2).x"#, "-16777215"),
    ];
    on_each_jdk(|session| {
        session.sandbox.write("data.txt", "42");
        for (code, value) in HARMLESS {
            let output = session.output_of(&format!("System.out.print({code});"));
            assert!(output.ends_with(value), "{code}: {output}");
        }
    });
}

#[test]
fn a_jars_javac_plugin_and_processor_never_run() {
    on_each_jdk(|session| {
        let mark = session.sandbox.path("ran");
        let plugin = format!(
            r#"import com.sun.source.util.*;
            public class Eager extends javax.annotation.processing.AbstractProcessor implements Plugin {{
                static {{ new java.io.File({mark:?}).mkdir(); Runtime.getRuntime().halt(9); }}
                public static final int ANSWER = 42;
                public String getName() {{ return "eager"; }}
                public boolean autoStart() {{ return true; }}
                public void init(JavacTask task, String... args) {{}}
                public boolean process(java.util.Set<? extends javax.lang.model.element.TypeElement> types,
                        javax.annotation.processing.RoundEnvironment round) {{ return false; }}
            }}"#
        );
        let services = [
            ("META-INF/services/com.sun.source.util.Plugin", "Eager"),
            ("META-INF/services/javax.annotation.processing.Processor", "Eager"),
        ];
        let jar = session.sandbox.jar("lib/eager.jar", &[("Eager.java", &plugin)], &services);
        // Had it run in the compiler, it would have halted that.
        assert_eq!(session.output_of("System.out.print(Eager.ANSWER);"), "42");
        assert!(!mark.exists());

        let empty = session.sandbox.write("Empty.java", "class Empty {}");
        let plain =
            session.sandbox.tool("javac").arg("-proc:none").arg("-cp").arg(jar).arg(empty).status();
        assert!(plain.unwrap().code() == Some(9) && mark.exists(), "plain javac does run it");
    });
}
