package jlive.support;

import com.sun.tools.javac.api.ClientCodeWrapper;
import java.net.URI;
import java.net.URISyntaxException;
import javax.tools.SimpleJavaFileObject;

/** A source that the worker holds. Nothing is read until javac asks. */
@ClientCodeWrapper.Trusted
final class SourceFile extends SimpleJavaFileObject {
    private static final URI UNREAD = URI.create("memory:/");

    /** The class that it was listed for, or null if it was named to javac. */
    final String binaryName;
    private final String path;
    private String text;

    SourceFile(String path, String binaryName) {
        super(UNREAD, Kind.SOURCE);
        this.path = path;
        this.binaryName = binaryName;
    }

    private static native String text(String path, String binaryName);

    /** The name that stack traces show, and that a compact source's class is named after. */
    private static native String fileName(String path);

    /** The one public class that it may declare. */
    private static native String publicClass(String path);

    @Override
    public String getName() {
        return path;
    }

    @Override
    public URI toUri() {
        try {
            return new URI("memory", null, "/".concat(fileName(path)), null);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(e);
        }
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        if (text == null) {
            text = text(path, binaryName);
        }
        return text;
    }

    @Override
    public boolean isNameCompatible(String simpleName, Kind otherKind) {
        return otherKind == kind && simpleName.equals(publicClass(path));
    }
}
