package jlive.support;

import com.sun.tools.javac.api.ClientCodeWrapper;
import com.sun.tools.javac.api.JavacTool;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;

/** Gets sources from the worker and hands classes to it, so that neither touches the disk. */
@ClientCodeWrapper.Trusted
final class MemoryFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
    private final Map<String, Location> systemModules = SystemModule.all();
    /** Kept apart from the JDK's files, so that it can change under a context that lives on. */
    private StandardJavaFileManager classPath = standard();

    MemoryFiles() throws IOException {
        super(standard());
    }

    /** A file manager with nothing on its paths, in which javac can find no plugin to start. */
    private static StandardJavaFileManager standard() throws IOException {
        StandardJavaFileManager files =
                JavacTool.create().getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
        files.setLocation(StandardLocation.CLASS_PATH, List.of());
        files.setLocation(StandardLocation.SOURCE_PATH, List.of());
        files.setLocation(StandardLocation.ANNOTATION_PROCESSOR_PATH, List.of());
        return files;
    }

    void setClassPath(String[] paths) throws IOException {
        List<File> entries = new ArrayList<>();
        for (String path : paths) {
            entries.add(new File(path));
        }
        classPath.close();
        classPath = standard();
        classPath.setLocation(StandardLocation.CLASS_PATH, entries);
    }

    /** The sources of a package, as a class's binary name and then its path, again and again. */
    private static native String[] sources(String packageName);

    /** The classes of a package that an earlier compile made, and that stand in for their sources. */
    private static native String[] built(String packageName);

    static native byte[] builtBytes(String binaryName);

    /** Whether a source declares this class, which makes a class file of that name stale. */
    private static native boolean hasSource(String binaryName);

    /** Takes one compiled class. */
    private static native void compiled(String binaryName, String path, byte[] bytes);

    @Override
    public Iterable<JavaFileObject> list(
            Location location, String packageName, Set<Kind> kinds, boolean recurse)
            throws IOException {
        List<JavaFileObject> files = new ArrayList<>();
        if (location == StandardLocation.SOURCE_PATH) {
            String[] pairs = sources(packageName);
            for (int i = 0; i < pairs.length; i += 2) {
                files.add(new SourceFile(pairs[i + 1], pairs[i]));
            }
        } else if (location == StandardLocation.CLASS_PATH) {
            // Of two class files with one name, javac takes the first.
            for (String name : built(packageName)) {
                files.add(new ClassFile(null, name));
            }
            for (JavaFileObject file : classPath.list(location, packageName, kinds, recurse)) {
                boolean inJar = classPath.asPath(file).getFileSystem() != FileSystems.getDefault();
                if (inJar || !hasSource(inferBinaryName(location, file))) {
                    files.add(file);
                }
            }
        } else if (location instanceof SystemModule module) {
            return kinds.contains(Kind.CLASS) ? module.list(packageName) : files;
        } else {
            return super.list(location, packageName, kinds, recurse);
        }
        return files;
    }

    private boolean isReadByWorker(Location location) {
        return location == StandardLocation.SYSTEM_MODULES && !systemModules.isEmpty();
    }

    @Override
    public boolean hasLocation(Location location) {
        return location instanceof SystemModule || super.hasLocation(location);
    }

    @Override
    public Iterable<Set<Location>> listLocationsForModules(Location location) throws IOException {
        return isReadByWorker(location)
                ? List.of(new LinkedHashSet<>(systemModules.values()))
                : super.listLocationsForModules(location);
    }

    @Override
    public Location getLocationForModule(Location location, String module) throws IOException {
        return isReadByWorker(location)
                ? systemModules.get(module)
                : super.getLocationForModule(location, module);
    }

    @Override
    public String inferModuleName(Location location) throws IOException {
        return location instanceof SystemModule ? location.getName() : super.inferModuleName(location);
    }

    @Override
    public JavaFileObject getJavaFileForInput(Location location, String binaryName, Kind kind)
            throws IOException {
        if (location instanceof SystemModule module) {
            return kind == Kind.CLASS ? module.find(binaryName) : null;
        }
        return super.getJavaFileForInput(location, binaryName, kind);
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        if (file instanceof ClassFile classFile) {
            return classFile.binaryName;
        }
        return file instanceof SourceFile source
                ? source.binaryName
                : super.inferBinaryName(location, file);
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
            Location location, String binaryName, Kind kind, FileObject source) {
        return new SimpleJavaFileObject(ClassFile.NOWHERE, kind) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        compiled(binaryName, source.getName(), toByteArray());
                    }
                };
            }
        };
    }
}
