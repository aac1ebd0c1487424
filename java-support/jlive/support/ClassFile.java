package jlive.support;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URI;
import javax.tools.SimpleJavaFileObject;

/** A class file that javac reads from the worker. */
final class ClassFile extends SimpleJavaFileObject {
    static final URI NOWHERE = URI.create("memory:/output.class");

    /** Null for a class of the program, which an earlier compile made. */
    private final String module;
    final String binaryName;

    ClassFile(String module, String binaryName) {
        super(NOWHERE, Kind.CLASS);
        this.module = module;
        this.binaryName = binaryName;
    }

    @Override
    public InputStream openInputStream() {
        return new ByteArrayInputStream(module == null
                ? MemoryFiles.builtBytes(binaryName)
                : SystemModule.bytes(module, binaryName));
    }
}
