package jlive.assist;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.module.ResolvedModule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The files of the top-level classes in a module, a jar or a folder, one after another. */
final class ClassFiles {
    /** A folder on the class path may hold far more than classes. */
    private static final int FILES_IN_FOLDER = 20_000;

    private interface Opener {
        InputStream open(String name) throws IOException;
    }

    private final Iterator<String> names;
    private final Opener opener;
    private final Closeable holder;

    private ClassFiles(Stream<String> names, Opener opener, Closeable holder) {
        this.names = names.filter(ClassFiles::isTopLevelClass).toList().iterator();
        this.opener = opener;
        this.holder = holder;
    }

    /** The modules that a program can use, with spaces between. */
    static String modules() {
        return ModuleLayer.boot().configuration().modules().stream()
                .map(ResolvedModule::name)
                .collect(Collectors.joining(" "));
    }

    static ClassFiles ofModule(String name) throws IOException {
        ModuleReference module =
                ModuleLayer.boot().configuration().findModule(name).orElseThrow().reference();
        Set<String> exported = module.descriptor().exports().stream()
                .filter(exports -> !exports.isQualified())
                .map(Exports::source)
                .collect(Collectors.toSet());
        ModuleReader reader = module.open();
        Stream<String> names = exported.isEmpty() ? Stream.empty() : reader.list();
        return new ClassFiles(names.filter(file -> exported.contains(packageOf(file))),
                file -> reader.open(file).orElseThrow(), reader);
    }

    static ClassFiles ofEntry(String entry) {
        try {
            if (!new File(entry).isFile()) {
                Stream<Path> files = Files.walk(Path.of(entry)).limit(FILES_IN_FOLDER);
                return new ClassFiles(files.filter(Files::isRegularFile).map(Path::toString),
                        file -> Files.newInputStream(Path.of(file)), files::close);
            }
            ZipFile jar = new ZipFile(entry);
            Stream<String> names = jar.stream().map(ZipEntry::getName);
            return new ClassFiles(names.filter(file -> !file.startsWith("META-INF/")),
                    file -> jar.getInputStream(jar.getEntry(file)), jar);
        } catch (IOException | UncheckedIOException e) {
            // The compile reports an entry that cannot be read.
            return new ClassFiles(Stream.empty(), null, () -> {});
        }
    }

    /** Null after the last. A file that cannot be read is empty. */
    byte[] next() throws IOException {
        if (!names.hasNext()) {
            holder.close();
            return null;
        }
        try (InputStream file = opener.open(names.next())) {
            return file.readAllBytes();
        } catch (IOException e) {
            return new byte[0];
        }
    }

    private static String packageOf(String file) {
        return file.substring(0, Math.max(file.lastIndexOf('/'), 0)).replace('/', '.');
    }

    private static boolean isTopLevelClass(String file) {
        return file.endsWith(".class") && file.indexOf('$', file.lastIndexOf('/') + 1) < 0;
    }
}
