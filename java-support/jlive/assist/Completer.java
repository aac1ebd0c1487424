package jlive.assist;

import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.tools.javac.api.JavacTrees;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Kinds.Kind;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.comp.AttrContext;
import com.sun.tools.javac.comp.Env;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCBlock;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.tree.JCTree.JCErroneous;
import com.sun.tools.javac.tree.JCTree.JCExpression;
import com.sun.tools.javac.tree.JCTree.JCExpressionStatement;
import com.sun.tools.javac.tree.JCTree.JCFieldAccess;
import com.sun.tools.javac.tree.JCTree.JCIdent;
import com.sun.tools.javac.tree.JCTree.JCImport;
import com.sun.tools.javac.tree.JCTree.JCLambda;
import com.sun.tools.javac.tree.JCTree.JCVariableDecl;
import com.sun.tools.javac.tree.TreeInfo;
import com.sun.tools.javac.tree.TreeMaker;
import com.sun.tools.javac.util.Name;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import jlive.assist.Members.Member;

/** Lists the names that could stand where the marker does, but for other files' classes. */
final class Completer {
    private static final String MARKER = "$here$";

    private final Analysis analysis;
    /** What the tokens show: statement, reference (after two colons), or nothing. */
    private final String manner;
    private String role;
    private List<Type> expected;

    Completer(Analysis analysis, String manner) {
        this.analysis = analysis;
        this.manner = manner;
    }

    void complete() throws IOException {
        TreePath path = marker();
        if (path == null) {
            return;
        }
        simplify(path);
        analysis.attributeFocus();
        path = marker();
        Type selector = Expectation.selector(path);
        role = switch (manner) {
            case "statement" -> "value";
            case "reference" -> manner;
            default -> Expectation.role(path);
        };
        expected = role.equals("reference") ? List.of() : Expectation.types(analysis, path);
        for (Type type : expected) {
            analysis.say("expected", analysis.types.erasure(type).tsym.getQualifiedName());
        }
        Members members = new Members(analysis, analysis.classEnv(path));
        if (path.getLeaf() instanceof JCFieldAccess access) {
            qualified(members, access.selected, path.getParentPath().getLeaf());
        } else if (Analysis.isKnown(selector) && selector.tsym.isEnum()) {
            role = "label";
            members.of(selector, false, symbol -> symbol.kind == Kind.VAR && symbol.isEnum())
                    .forEach(member -> say(member.symbol(), member.type(), "own"));
        } else {
            simple(path);
        }
        analysis.say("role", role);
    }

    private TreePath marker() {
        List<TreePath> found = Analysis.find(analysis.focus, tree ->
                (tree instanceof JCIdent || tree instanceof JCFieldAccess)
                        && TreeInfo.name(tree).contentEquals(MARKER));
        return found.isEmpty() ? null : found.get(0);
    }

    /** Drops the statements after the marker, and lets each lambda around it have any shape. */
    private void simplify(TreePath marker) {
        TreeMaker make = TreeMaker.instance(analysis.context).at((JCTree) marker.getLeaf());
        Tree inner = null;
        for (Tree tree : marker) {
            if (tree instanceof JCBlock block) {
                block.stats = block.stats.take(block.stats.indexOf(inner) + 1);
            } else if (tree instanceof JCExpressionStatement statement
                    && statement.expr instanceof JCErroneous error
                    && error.errs.head instanceof JCExpression expression) {
                statement.expr = expression;
            } else if (tree instanceof JCLambda lambda && lambda.body instanceof JCBlock block) {
                // A block that ends so fits whether or not it should give a value, as a call does.
                block.stats = block.stats.append(make.Throw(make.Literal(TypeTag.BOT, null)));
            } else if (tree instanceof JCLambda lambda && lambda.body == marker.getLeaf()) {
                lambda.body = make.Apply(null, (JCExpression) lambda.body,
                        com.sun.tools.javac.util.List.nil());
            }
            inner = tree;
        }
    }

    private void qualified(Members members, JCExpression receiver, Tree parent) {
        if (!Analysis.isKnown(receiver.type) || receiver.type.hasTag(TypeTag.PACKAGE)) {
            Name name = TreeInfo.fullName(receiver);
            analysis.say("unknown", name == null ? "?" : name);
            return;
        }
        boolean ofType = Members.isType(receiver);
        boolean isValue = role.equals("value");
        Predicate<Symbol> wanted;
        if (role.equals("reference")) {
            wanted = symbol -> symbol.kind == Kind.MTH && (ofType || !symbol.isStatic());
        } else if (parent instanceof JCImport clause && clause.isStatic()) {
            role = "reference";
            wanted = Symbol::isStatic;
        } else if (!isValue) {
            wanted = symbol -> symbol.kind == Kind.TYP;
        } else {
            wanted = symbol -> symbol.kind == Kind.TYP ? ofType : !ofType || symbol.isStatic();
        }
        for (Member member : members.after(receiver, wanted)) {
            boolean isOdd = !ofType && member.symbol().isStatic();
            say(member.symbol(), member.type(), isOdd ? "remote" : "own");
        }
        if (ofType && (isValue || manner.equals("reference"))) {
            analysis.say("name", "keyword", isValue ? "class" : "new", "", "", "program", false);
        }
    }

    private void simple(TreePath path) {
        Env<AttrContext> env = scope(path);
        Members members = new Members(analysis, env);
        boolean isValue = role.equals("value");
        // A variable hides those further out, and is of no use in its own initialiser.
        Set<Name> variables = new HashSet<>();
        for (Tree tree : path) {
            if (tree instanceof JCVariableDecl variable) {
                variables.add(variable.name);
            }
        }
        Predicate<Symbol> wanted = symbol -> symbol.kind == Kind.TYP
                || isValue && (symbol.kind == Kind.MTH || !variables.contains(symbol.name));
        for (Env<AttrContext> level = env; level.outer != null; level = level.outer) {
            for (Symbol local : level.info.getLocalElements()) {
                if (local.kind != Kind.MTH && local.kind != Kind.ERR && wanted.test(local)
                        && !(isSelf(local) && members.isStaticPlace())) {
                    variables.add(local.name);
                    say(local, local.type, isSelf(local) ? "program" : "local");
                }
            }
        }
        for (Member member : members.inScope(wanted)) {
            Symbol symbol = member.symbol();
            if (symbol.kind != Kind.VAR || variables.add(symbol.name)) {
                boolean isOwn = symbol.owner == member.site().tsym;
                say(symbol, member.type(), isOwn ? "own" : "inherited");
            }
        }
        for (JCTree tree : analysis.focus.defs) {
            if (tree instanceof JCClassDecl type && type.sym != null && !isImplicit(type)) {
                say(type.sym, type.sym.type, "program");
            }
        }
        for (Symbol type : analysis.focus.namedImportScope.getSymbols()) {
            if (type.kind == Kind.TYP) {
                say(type, type.type, "program");
            }
        }
    }

    private Env<AttrContext> scope(TreePath path) {
        for (Tree tree : path) {
            // javac refuses a second class of one name, and then knows of no scope within it.
            if (tree instanceof JCClassDecl type && type.sym == null) {
                return analysis.classEnv(path);
            }
        }
        return JavacTrees.instance(analysis.context).getScope(path).getEnv();
    }

    /** Whether it is the class of a compact source, which code cannot name. */
    private static boolean isImplicit(JCClassDecl type) {
        return Flags.toString(type.sym.flags()).matches(".*(implicit|unnamed).class.*");
    }

    private void say(Symbol symbol, Type type, String nearness) {
        boolean isMethod = symbol.kind == Kind.MTH;
        Type value = isMethod ? type.getReturnType() : type;
        if (symbol.owner == analysis.symbols.objectType.tsym) {
            nearness = symbol.name.contentEquals("equals") ? "inherited" : "remote";
        }
        analysis.say("name",
                kind(symbol),
                symbol.name,
                isMethod ? String.join(", ", Spelling.parameters(analysis, symbol, type)) : "",
                symbol.kind == Kind.TYP ? home(symbol) : Spelling.type(value),
                symbol.isDeprecated() ? "remote" : nearness,
                fits(symbol, type.hasTag(TypeTag.FORALL) ? analysis.types.erasure(value) : value));
    }

    private boolean fits(Symbol symbol, Type type) {
        if (expected.isEmpty() || !Analysis.isKnown(type) || type.hasTag(TypeTag.VOID)) {
            return false;
        }
        try {
            return expected.stream().anyMatch(wanted -> fits(symbol, type, wanted));
        } catch (Symbol.CompletionFailure e) {
            // Its type is a class that is not on the class path.
            return false;
        }
    }

    private boolean fits(Symbol symbol, Type type, Type wanted) {
        if (symbol.kind != Kind.TYP) {
            return analysis.types.isAssignable(type.baseType(), wanted);
        }
        boolean isUsable = !role.equals("creation") || (symbol.flags() & Flags.ABSTRACT) == 0;
        return role.equals("value")
                ? symbol == wanted.tsym
                : isUsable && analysis.types.asSuper(type, wanted.tsym) != null;
    }

    private static String home(Symbol type) {
        return type.owner.kind == Kind.PCK ? type.owner.getQualifiedName().toString() : "";
    }

    private static boolean isSelf(Symbol symbol) {
        return symbol.name.contentEquals("this") || symbol.name.contentEquals("super");
    }

    private static String kind(Symbol symbol) {
        if (isSelf(symbol)) {
            return "keyword";
        }
        return switch (symbol.getKind()) {
            case METHOD -> "method";
            case ENUM_CONSTANT -> "constant";
            case FIELD -> symbol.isStatic() && (symbol.flags() & Flags.FINAL) != 0
                    ? "constant"
                    : "field";
            case INTERFACE, ANNOTATION_TYPE -> "interface";
            case ENUM -> "enum";
            default -> symbol.kind == Kind.TYP ? "class" : "variable";
        };
    }
}
