package jlive.support;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.tools.JavaFileManager.Location;
import javax.tools.JavaFileObject;

/** One of the JDK's modules, whose classes the worker reads. */
final class SystemModule implements Location {
    private final String name;

    private SystemModule(String name) {
        this.name = name;
    }

    /** By name. There are none if the worker cannot read this JDK's classes. */
    static Map<String, Location> all() {
        Map<String, Location> all = new LinkedHashMap<>();
        for (String name : names()) {
            all.put(name, new SystemModule(name));
        }
        return all;
    }

    private static native String[] names();

    /** Their names within the package. */
    private static native String[] classes(String module, String packageName);

    static native byte[] bytes(String module, String binaryName);

    List<JavaFileObject> list(String packageName) {
        String prefix = packageName.isEmpty() ? "" : packageName.concat(".");
        List<JavaFileObject> files = new ArrayList<>();
        for (String inPackage : classes(name, packageName)) {
            files.add(new ClassFile(name, prefix.concat(inPackage)));
        }
        return files;
    }

    /** Null if it has no such class. */
    JavaFileObject find(String binaryName) {
        String packageName = binaryName.substring(0, Math.max(0, binaryName.lastIndexOf('.')));
        for (JavaFileObject file : list(packageName)) {
            if (((ClassFile) file).binaryName.equals(binaryName)) {
                return file;
            }
        }
        return null;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public boolean isOutputLocation() {
        return false;
    }

    @Override
    public boolean isModuleOrientedLocation() {
        return false;
    }
}
