package jlive.support;

import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Printer;
import com.sun.tools.javac.code.Scope;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Symtab;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.JCDiagnostic;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import javax.tools.JavaFileObject;

/**
 * What a diagnostic is about, in no human language: keys and values in turn.
 *
 * <p>An argument's key is its index. One that is a message itself gives its code, and has its own
 * arguments under keys such as {@code 4.0}. The other keys hold what only javac can tell.
 */
final class Facts extends Printer {
    /** Where a class that was not found is looked for, likeliest first. */
    private static final String[] USUAL_PACKAGES = {
        "java.util", "java.io", "java.math", "java.text", "java.time", "java.time.format",
        "java.util.function", "java.util.stream", "java.util.regex", "java.util.concurrent",
        "java.util.concurrent.atomic", "java.util.concurrent.locks", "java.nio.file",
        "java.nio.charset", "java.net", "javax.swing", "java.awt", "java.awt.event",
        "java.awt.geom", "java.awt.image",
    };

    private final Context context;
    private final List<String> facts = new ArrayList<>();
    /** The full name of each class that a fact gives by its simple name. */
    private final Set<String> classes = new TreeSet<>();

    private Facts(Context context) {
        this.context = context;
    }

    static String[] of(JCDiagnostic diagnostic, Context context) {
        Facts found = new Facts(context);
        Object[] arguments = diagnostic.getArgs();
        found.putArguments("", arguments);
        String code = diagnostic.getCode();
        try {
            if (code.startsWith("compiler.err.cant.resolve")) {
                found.putImport(arguments[1].toString());
                found.putNamesIn(arguments[arguments.length - 1]);
            } else if (code.equals("compiler.err.doesnt.exist")) {
                found.putImport(arguments[0].toString());
                found.putNamesIn(null);
            } else if (code.equals("compiler.err.does.not.override.abstract")
                    && arguments[0] instanceof ClassSymbol type) {
                found.putMissingMethods(type);
                found.put("members", found.show(arguments[1]) + "()");
            } else if (code.equals("compiler.err.report.access")
                    && arguments[2] instanceof Symbol owner) {
                found.putMembers(List.of(owner.type));
            } else if (code.equals("compiler.err.method.does.not.override.superclass")) {
                found.putMembers(found.supertypesIn(diagnostic.getSource()));
            }
        } catch (Symbol.CompletionFailure missingClassFile) {
            // javac reports that itself if it matters, and the diagnostic stands without this.
        }
        found.put("classes", String.join(" ", found.classes));
        return found.facts.toArray(new String[0]);
    }

    private void put(String key, String value) {
        facts.add(key);
        facts.add(value);
    }

    private void putArguments(String prefix, Object[] arguments) {
        for (int i = 0; arguments != null && i < arguments.length; i++) {
            put(prefix + i, show(arguments[i]));
            if (arguments[i] instanceof JCDiagnostic inner) {
                putArguments(prefix + i + ".", inner.getArgs());
            }
        }
    }

    private String show(Object argument) {
        if (argument instanceof JCDiagnostic inner) {
            return inner.getCode();
        } else if (argument instanceof Type type) {
            return type.hasTag(TypeTag.BOT) ? "null" : visit(type, Locale.ROOT);
        } else if (argument instanceof ClassSymbol type) {
            return visit(type.erasure(Types.instance(context)), Locale.ROOT);
        } else if (argument instanceof MethodSymbol method) {
            return (method.isConstructor() ? method.owner.name : method.name).toString();
        } else if (argument instanceof Iterable<?> several) {
            StringJoiner all = new StringJoiner(", ");
            several.forEach(one -> all.add(show(one)));
            return all.toString();
        }
        return argument == null ? "" : argument.toString();
    }

    /** The JDK's class of this name, if one of the usual packages has it. */
    private void putImport(String name) {
        if (name.isEmpty() || !Character.isUpperCase(name.charAt(0))) {
            return;
        }
        for (String usual : USUAL_PACKAGES) {
            boolean isDesktop = usual.startsWith("javax.") || usual.startsWith("java.awt");
            Module module = ModuleLayer.boot()
                    .findModule(isDesktop ? "java.desktop" : "java.base").orElse(null);
            Class<?> type = module == null ? null : Class.forName(module, usual + "." + name);
            if (type != null && Modifier.isPublic(type.getModifiers())) {
                put("import", type.getName());
                return;
            }
        }
    }

    /** The members of the place that was searched, and the classes that need no import there. */
    private void putNamesIn(Object location) {
        Symtab symbols = Symtab.instance(context);
        Symbol home = symbols.unnamedModule.unnamedPackage;
        if (location instanceof JCDiagnostic place) {
            Object[] parts = place.getArgs();
            if ((parts[2] != null ? parts[2] : parts[1]) instanceof Type type) {
                putMembers(List.of(type));
                home = type.hasTag(TypeTag.CLASS) ? type.tsym.packge() : home;
            }
        }
        Set<String> near = new LinkedHashSet<>();
        if (home.isCompleted()) {
            addNames(home.members(), near);
        }
        addNames(symbols.objectType.tsym.packge().members(), near);
        put("near", String.join(" ", near));
    }

    /** With "()" after methods. */
    private void putMembers(List<Type> owners) {
        Types types = Types.instance(context);
        Set<String> members = new LinkedHashSet<>();
        for (Type owner : owners) {
            Type type = types.skipTypeVars(owner, false);
            if (type.hasTag(TypeTag.ARRAY)) {
                members.add("length");
            } else if (type.hasTag(TypeTag.PACKAGE)) {
                addNames(type.tsym.members(), members);
            } else if (type.hasTag(TypeTag.CLASS)) {
                types.closure(type).forEach(above -> addNames(above.tsym.members(), members));
            }
        }
        put("members", String.join(" ", members));
    }

    /** What the classes of a source extend and implement. */
    private List<Type> supertypesIn(JavaFileObject source) {
        List<ClassSymbol> own = new ArrayList<>();
        for (ClassSymbol type : Symtab.instance(context).getAllClasses()) {
            if (type.sourcefile == source && type.isCompleted()) {
                own.add(type);
            }
        }
        List<Type> above = new ArrayList<>();
        own.forEach(type -> above.addAll(Types.instance(context).directSupertypes(type.type)));
        return above;
    }

    private static void addNames(Scope scope, Set<String> names) {
        for (Symbol symbol : scope.getSymbols()) {
            // Asking a class for its flags would load it.
            boolean isHidden = (symbol.flags_field & (Flags.PRIVATE | Flags.SYNTHETIC)) != 0;
            String name = symbol.name.toString();
            if (!isHidden && !symbol.isConstructor() && name.indexOf('$') < 0) {
                names.add(symbol instanceof MethodSymbol ? name + "()" : name);
            }
        }
    }

    /** The header of each abstract method that {@code type} lacks, one a line. */
    private void putMissingMethods(ClassSymbol type) {
        Types types = Types.instance(context);
        List<MethodSymbol> missing = new ArrayList<>();
        for (Type above : types.closure(type.type)) {
            int first = missing.size();
            for (Symbol symbol : above.tsym.members().getSymbols()) {
                if (symbol instanceof MethodSymbol method && isMissing(method, type, types)
                        && missing.stream().noneMatch(m -> m.overrides(method, type, types, false))) {
                    // A scope lists its newest member first.
                    missing.add(first, method);
                }
            }
        }
        StringJoiner headers = new StringJoiner("\n");
        missing.forEach(method -> headers.add(header(method, types.memberType(type.type, method))));
        put("missing", headers.toString());
    }

    private static boolean isMissing(MethodSymbol method, ClassSymbol type, Types types) {
        if ((method.flags() & (Flags.ABSTRACT | Flags.DEFAULT)) != Flags.ABSTRACT) {
            return false;
        }
        MethodSymbol own = method.implementation(type, types, true);
        MethodSymbol inherited = types.interfaceCandidates(type.type, method).head;
        return (own == null || own == method) && (inherited == null || !inherited.isDefault());
    }

    private String header(MethodSymbol method, Type type) {
        StringJoiner generics = new StringJoiner(", ", "<", "> ").setEmptyValue("");
        for (Type variable : type.getTypeArguments()) {
            String bound = show(variable.getUpperBound());
            generics.add(show(variable) + (bound.equals("Object") ? "" : " extends " + bound));
        }
        StringJoiner parameters = new StringJoiner(", ", "(", ")");
        Set<String> taken = new HashSet<>();
        List<Type> all = type.getParameterTypes();
        for (int i = 0; i < all.size(); i++) {
            String shown = show(all.get(i));
            String name = method.params().get(i).name.toString();
            // A class file need not name them.
            if (name.matches("arg\\d+")) {
                name = shown.substring(0, 1).toLowerCase(Locale.ROOT);
            }
            if (method.isVarArgs() && i == all.size() - 1) {
                shown = shown.substring(0, shown.length() - "[]".length()) + "...";
            }
            parameters.add(shown + " " + (taken.add(name) ? name : name + (i + 1)));
        }
        return "public " + generics + show(type.getReturnType()) + " " + method.name + parameters;
    }

    @Override
    protected String className(Type.ClassType type, boolean longForm, Locale locale) {
        if (type.tsym instanceof ClassSymbol named && !named.name.isEmpty() && !type.isErroneous()) {
            classes.add(named.getQualifiedName().toString());
        }
        return super.className(type, false, locale);
    }

    @Override
    public String visitCapturedType(Type.CapturedType type, Locale locale) {
        return visit(type.wildcard, locale);
    }

    @Override
    protected String capturedVarId(Type.CapturedType type, Locale locale) {
        return "";
    }

    /** An anonymous class goes by the name of what it extends. */
    @Override
    protected String localize(Locale locale, String key, Object... arguments) {
        return arguments.length == 0 ? "?" : String.valueOf(arguments[0]);
    }
}
