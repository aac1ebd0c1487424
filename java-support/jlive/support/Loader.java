package jlive.support;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSigner;
import java.security.CodeSource;

/** Loads one run's classes and its class path, so that no static field outlives the run. */
final class Loader extends URLClassLoader {
    private final CodeSource origin;

    Loader(String[] classPath) throws MalformedURLException {
        super(new URL[0], Loader.class.getClassLoader());
        URL last = null;
        for (String entry : classPath) {
            last = new File(entry).toURI().toURL();
            addURL(last);
        }
        // The source root comes last.
        origin = last == null ? null : new CodeSource(last, (CodeSigner[]) null);
    }

    /** A class of the run, or null. With {@code compile}, a source that has it is looked for. */
    private static native byte[] classBytes(String binaryName, boolean compile);

    /** Takes the name of a class that came from the class path. */
    private native void loadedFromClassPath(String binaryName);

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = classBytes(name, false);
        if (bytes == null) {
            URL found = findResource(name.replace('.', '/').concat(".class"));
            if (found == null || !found.getProtocol().equals("jar")) {
                bytes = classBytes(name, true);
            }
        }
        if (bytes != null) {
            return defineClass(name, bytes, 0, bytes.length, origin);
        }
        try {
            Class<?> loaded = super.findClass(name);
            loadedFromClassPath(name);
            return loaded;
        } catch (ClassNotFoundException e) {
            throw withoutOwnFrames(e);
        }
    }

    private static ClassNotFoundException withoutOwnFrames(ClassNotFoundException e) {
        StackTraceElement[] frames = e.getStackTrace();
        int own = 0;
        while (own < frames.length && !frames[own].getClassName().equals(Loader.class.getName())) {
            own++;
        }
        e.setStackTrace(java.util.Arrays.copyOfRange(
                frames, Math.min(own + 1, frames.length), frames.length));
        return e;
    }
}
