import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import jdk.jshell.JShell;
import org.eclipse.jdt.internal.compiler.ClassFile;
import org.eclipse.jdt.internal.compiler.Compiler;
import org.eclipse.jdt.internal.compiler.DefaultErrorHandlingPolicies;
import org.eclipse.jdt.internal.compiler.batch.CompilationUnit;
import org.eclipse.jdt.internal.compiler.batch.FileSystem;
import org.eclipse.jdt.internal.compiler.impl.CompilerOptions;
import org.eclipse.jdt.internal.compiler.problem.DefaultProblemFactory;

/**
 * Compiles and runs each source in {@code edits} in memory, and prints the nanoseconds of each.
 * The arguments are the peer, the count of edits, the milliseconds between them, and ECJ's JDK.
 */
public class Peers {
    interface Peer {
        void run(String source) throws Exception;
    }

    public static void main(String[] args) throws Exception {
        PrintStream times = System.out;
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output, true));
        Peer peer = switch (args[0]) {
            case "jshell" -> jshell();
            case "ecj" -> ecj(args[3]);
            default -> javac();
        };
        // As in the IDE, the program is run once, two seconds before its first edit.
        peer.run(Files.readString(Path.of("edits", "0.source")));
        Thread.sleep(2000);
        for (int edit = 1; edit <= Integer.parseInt(args[1]); edit++) {
            String source = Files.readString(Path.of("edits", edit + ".source"));
            Thread.sleep(Integer.parseInt(args[2]));
            output.reset();
            long start = System.nanoTime();
            peer.run(source);
            times.println(System.nanoTime() - start);
            if (!output.toString().contains(Files.readString(Path.of("edits", edit + ".result")))) {
                throw new IllegalStateException("edit " + edit + " printed " + output);
            }
        }
    }

    static Peer jshell() {
        JShell shell = JShell.builder().executionEngine("local").build();
        Set<String> imported = new HashSet<>();
        return source -> {
            int start = source.indexOf("public class");
            source.substring(0, start).lines().filter(imported::add).forEach(shell::eval);
            shell.eval(source.substring(start));
            shell.eval("Main.main(new String[0]);");
        };
    }

    static Peer javac() {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        JavaFileManager standard = javac.getStandardFileManager(null, null, null);
        return source -> {
            Map<String, byte[]> classes = new HashMap<>();
            JavaFileManager files = new ForwardingJavaFileManager<>(standard) {
                @Override
                public JavaFileObject getJavaFileForOutput(
                        Location location, String name, JavaFileObject.Kind kind, FileObject from) {
                    return new SimpleJavaFileObject(URI.create("memory:/output"), kind) {
                        @Override
                        public OutputStream openOutputStream() {
                            return new ByteArrayOutputStream() {
                                @Override
                                public void close() {
                                    classes.put(name, toByteArray());
                                }
                            };
                        }
                    };
                }
            };
            URI name = URI.create("memory:/Main.java");
            JavaFileObject unit = new SimpleJavaFileObject(name, JavaFileObject.Kind.SOURCE) {
                @Override
                public CharSequence getCharContent(boolean ignoreErrors) {
                    return source;
                }
            };
            javac.getTask(null, files, null, List.of("-g", "-proc:none"), null, List.of(unit)).call();
            start(classes);
        };
    }

    static Peer ecj(String jdk) {
        FileSystem library = new FileSystem(new String[] {jdk + "/lib/jrt-fs.jar"}, null, null);
        CompilerOptions options = new CompilerOptions(Map.of(
                CompilerOptions.OPTION_Source, "17",
                CompilerOptions.OPTION_Compliance, "17",
                CompilerOptions.OPTION_TargetPlatform, "17",
                CompilerOptions.OPTION_LocalVariableAttribute, CompilerOptions.GENERATE));
        return source -> {
            Map<String, byte[]> classes = new HashMap<>();
            Compiler ecj = new Compiler(library, DefaultErrorHandlingPolicies.proceedWithAllProblems(),
                    options, result -> {
                        for (ClassFile file : result.getClassFiles()) {
                            classes.put(new String(file.fileName()), file.getBytes());
                        }
                    }, new DefaultProblemFactory());
            ecj.compile(new CompilationUnit[] {new CompilationUnit(source.toCharArray(), "Main.java", null)});
            start(classes);
        };
    }

    static void start(Map<String, byte[]> classes) throws ReflectiveOperationException {
        ClassLoader loader = new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) {
                byte[] bytes = classes.get(name);
                return defineClass(name, bytes, 0, bytes.length);
            }
        };
        loader.loadClass("Main").getMethod("main", String[].class).invoke(null, (Object) new String[0]);
    }
}
