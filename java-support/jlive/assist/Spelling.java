package jlive.assist;

import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.MethodSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.Type.ArrayType;
import com.sun.tools.javac.code.Type.CapturedType;
import com.sun.tools.javac.code.Type.ClassType;
import com.sun.tools.javac.code.Type.IntersectionClassType;
import com.sun.tools.javac.code.Type.WildcardType;
import com.sun.tools.javac.code.TypeTag;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Types and parameters as a programmer would write them, without packages. */
final class Spelling {
    /** Class files name no abstract method's parameters, so these lend the names of theirs. */
    private static final Map<String, String> IMPLEMENTATIONS = Map.of(
            "java.util.List", "java.util.ArrayList",
            "java.util.Collection", "java.util.ArrayList",
            "java.util.Set", "java.util.HashSet",
            "java.util.Map", "java.util.HashMap",
            "java.util.Queue", "java.util.ArrayDeque",
            "java.util.Deque", "java.util.ArrayDeque",
            "java.util.stream.Stream", "java.util.stream.ReferencePipeline",
            "java.util.stream.IntStream", "java.util.stream.IntPipeline",
            "java.lang.CharSequence", "java.lang.String");

    private Spelling() {}

    static String type(Type type) {
        if (type instanceof CapturedType captured) {
            Type lower = captured.getLowerBound();
            return type(lower.hasTag(TypeTag.BOT) ? captured.getUpperBound() : lower);
        } else if (type instanceof WildcardType wildcard) {
            String bound = wildcard.isSuperBound() ? "? super " : "? extends ";
            return wildcard.isUnbound() ? "?" : bound.concat(type(wildcard.type));
        } else if (type instanceof ArrayType array) {
            return type(array.elemtype).concat("[]");
        } else if (type instanceof IntersectionClassType intersection) {
            return String.join(" & ", types(intersection.getExplicitComponents()));
        } else if (type instanceof ClassType named && named.tsym.isAnonymous()) {
            List<Type> interfaces = named.interfaces_field;
            return type(interfaces == null || interfaces.isEmpty()
                    ? named.supertype_field
                    : interfaces.get(0));
        } else if (type == null || type.tsym == null) {
            return "?";
        }
        String name = type.tsym.name.toString();
        return name.startsWith("<") ? "?" : name.concat(arguments(type.getTypeArguments()));
    }

    /** As in {@code <K, V>}, or nothing. */
    static String arguments(List<Type> arguments) {
        List<Type> shown = new ArrayList<>();
        for (Type argument : arguments) {
            shown.add(argument instanceof CapturedType captured ? captured.wildcard : argument);
        }
        return shown.isEmpty() ? "" : "<".concat(String.join(", ", types(shown))).concat(">");
    }

    static List<String> types(List<Type> types) {
        List<String> spelt = new ArrayList<>();
        for (Type type : types) {
            spelt.add(type(type));
        }
        return spelt;
    }

    /** Each as in {@code int index}, for a method that has {@code type} where it is used. */
    static List<String> parameters(Analysis analysis, Symbol method, Type type) {
        List<String> parameters = types(type.getParameterTypes());
        int last = parameters.size() - 1;
        if ((method.flags() & Flags.VARARGS) != 0 && last >= 0) {
            parameters.set(last, parameters.get(last).replaceFirst("\\[]$", "..."));
        }
        List<Symbol.VarSymbol> named = lender(analysis, (MethodSymbol) method).params();
        for (int i = 0; i <= last && i < named.size(); i++) {
            String name = named.get(i).name.toString();
            // javac makes up such a name where the class file has none.
            if (!name.equals("arg".concat(Integer.toString(i))) && !name.startsWith("<")) {
                parameters.set(i, String.join(" ", parameters.get(i), name));
            }
        }
        return parameters;
    }

    private static MethodSymbol lender(Analysis analysis, MethodSymbol method) {
        String name = (method.flags() & Flags.ABSTRACT) == 0
                ? null
                : IMPLEMENTATIONS.get(method.owner.getQualifiedName().toString());
        if (name == null) {
            return method;
        }
        ClassSymbol lender = analysis.symbols.enterClass(
                method.packge().modle, method.name.table.fromString(name));
        try {
            MethodSymbol implementation = method.implementation(lender, analysis.types, true);
            return implementation == null ? method : implementation;
        } catch (Symbol.CompletionFailure e) {
            // An older release is known only by its public classes.
            return method;
        }
    }
}
