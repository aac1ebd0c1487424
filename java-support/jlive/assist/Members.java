package jlive.assist;

import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Kinds.Kind;
import com.sun.tools.javac.code.Scope.LookupKind;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.CompletionFailure;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.comp.AttrContext;
import com.sun.tools.javac.comp.Env;
import com.sun.tools.javac.comp.Resolve;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCExpression;
import com.sun.tools.javac.tree.JCTree.JCFieldAccess;
import com.sun.tools.javac.tree.JCTree.JCImport;
import com.sun.tools.javac.tree.TreeInfo;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.Name;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The fields, methods and classes that code at one place may use. */
final class Members {
    /** A member, with the type that it has as a member of {@code site}. */
    record Member(Symbol symbol, Type type, Type site) {}

    private final Analysis analysis;
    private final Types types;
    private final Env<AttrContext> env;

    Members(Analysis analysis, Env<AttrContext> env) {
        this.analysis = analysis;
        this.types = analysis.types;
        this.env = env;
    }

    /** Whether an expression names a type rather than a value. */
    static boolean isType(JCExpression tree) {
        Symbol symbol = TreeInfo.symbol(tree);
        return symbol != null && symbol.kind == Kind.TYP
                || tree.hasTag(JCTree.Tag.TYPEIDENT)
                || tree.hasTag(JCTree.Tag.TYPEARRAY);
    }

    /** Those that can follow {@code receiver} and a dot, static or not. */
    List<Member> after(JCExpression receiver, Predicate<Symbol> wanted) {
        Type site = types.capture(types.skipTypeVars(receiver.type, false));
        Name name = TreeInfo.name(receiver);
        boolean isSuper = name != null && name.contentEquals("super");
        boolean ofType = isType(receiver);
        return of(site, isSuper, symbol -> wanted.test(symbol)
                && (!isInterfaceFunction(symbol) || ofType && symbol.owner == site.tsym));
    }

    /** Those of the classes around the place, innermost first, then those that are imported. */
    List<Member> inScope(Predicate<Symbol> wanted) {
        List<Member> found = new ArrayList<>();
        boolean isStatic = false;
        for (Env<AttrContext> level = env; level.outer != null; level = level.outer) {
            isStatic |= Statics.isStaticIn(level);
            boolean staticOnly = isStatic;
            Symbol owner = level.enclClass.sym;
            found.addAll(of(owner.type, false, symbol -> wanted.test(symbol)
                    && (!staticOnly || symbol.isStatic() || symbol.kind == Kind.TYP)
                    && (!isInterfaceFunction(symbol) || symbol.owner == owner)));
            isStatic |= (owner.flags() & Flags.STATIC) != 0;
        }
        for (JCTree tree : analysis.focus.defs) {
            if (tree instanceof JCImport clause) {
                found.addAll(imported(clause, wanted));
            }
        }
        return found;
    }

    /** The constructors of a class. A subclass may call the protected ones too. */
    List<Member> constructors(Type site, boolean fromSubclass) {
        List<Member> found = new ArrayList<>();
        for (Symbol symbol : site.tsym.members().getSymbols(Symbol::isConstructor)) {
            if (isUsable(site, symbol, fromSubclass)) {
                found.add(0, new Member(symbol, types.memberType(site, symbol), site));
            }
        }
        return found;
    }

    boolean isStaticPlace() {
        return env.outer == null || Statics.isStaticIn(env);
    }

    List<Member> of(Type site, boolean fromSubclass, Predicate<Symbol> wanted) {
        List<Member> found = new ArrayList<>();
        List<Type> holders = new ArrayList<>();
        if (site.hasTag(TypeTag.ARRAY)) {
            holders.add(analysis.symbols.arrayClass.type);
            holders.add(analysis.symbols.objectType);
        } else if (site.hasTag(TypeTag.CLASS)) {
            holders.addAll(types.closure(site));
        }
        Set<String> seen = new HashSet<>();
        for (Type holder : holders) {
            int first = found.size();
            for (Symbol symbol : holder.tsym.members().getSymbols(LookupKind.NON_RECURSIVE)) {
                try {
                    if (symbol.isConstructor() || !wanted.test(symbol)
                            || !isUsable(site, symbol, fromSubclass)) {
                        continue;
                    }
                    Type type = typeOf(site, symbol);
                    if (seen.add(key(symbol, type))) {
                        // A scope lists the last declaration first.
                        found.add(first, new Member(symbol, type, site));
                    }
                } catch (CompletionFailure e) {
                    // It mentions a class that is not on the class path, so it cannot be used.
                }
            }
        }
        return found;
    }

    private List<Member> imported(JCImport clause, Predicate<Symbol> wanted) {
        JCTree name = clause.qualid;
        if (!(name instanceof JCFieldAccess access) || !Analysis.isKnown(access.selected.type)) {
            return List.of();
        }
        boolean all = access.name.contentEquals("*");
        return of(access.selected.type, false, symbol -> wanted.test(symbol)
                && (all || symbol.name == access.name)
                && (clause.isStatic() ? symbol.isStatic() : symbol.kind == Kind.TYP));
    }

    private boolean isUsable(Type site, Symbol symbol, boolean fromSubclass) {
        long flags = symbol.flags_field;
        return (flags & Flags.SYNTHETIC) == 0
                && !symbol.name.isEmpty()
                && (symbol.isConstructor() || !symbol.name.toString().startsWith("<"))
                && (fromSubclass && (flags & Flags.PROTECTED) != 0
                        || Resolve.instance(analysis.context).isAccessible(env, site, symbol));
    }

    private Type typeOf(Type site, Symbol symbol) {
        if (symbol.kind == Kind.MTH && symbol.owner == analysis.symbols.arrayClass) {
            return types.createMethodTypeWithReturn(symbol.type, site);
        }
        return symbol.kind == Kind.TYP ? symbol.type : types.memberType(site, symbol);
    }

    /** Equal for a member and those that it overrides or hides. */
    private String key(Symbol symbol, Type type) {
        StringBuilder key = new StringBuilder(symbol.kind.name()).append(symbol.name);
        if (symbol.kind == Kind.MTH) {
            for (Type parameter : type.getParameterTypes()) {
                Type erased = types.erasure(parameter);
                key.append(' ').append(types.dimensions(erased));
                while (types.isArray(erased)) {
                    erased = types.elemtype(erased);
                }
                key.append(erased.tsym.name);
            }
        }
        return key.toString();
    }

    /** A static method of an interface is not inherited. */
    private static boolean isInterfaceFunction(Symbol symbol) {
        return symbol.kind == Kind.MTH && symbol.isStatic() && symbol.owner.isInterface();
    }

    /** Only a subclass may ask javac whether a place is static. */
    private static final class Statics extends Resolve {
        private Statics(Context context) {
            super(context);
        }

        static boolean isStaticIn(Env<AttrContext> env) {
            return isStatic(env);
        }
    }
}
