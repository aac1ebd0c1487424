package jlive.assist;

import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Kinds.Kind;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.RecordComponent;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.tree.JCTree.JCLabeledStatement;
import com.sun.tools.javac.util.Name;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import javax.lang.model.SourceVersion;

/** Groups the symbols that must share a name, such as a method and those that override it. */
final class Families {
    private final Analysis analysis;
    /** Each symbol that has joined a family leads, through any others, to that family's head. */
    private final Map<Symbol, Symbol> joined = new HashMap<>();

    Families(Analysis analysis) {
        this.analysis = analysis;
    }

    /** Tells of every use of either name in the program. */
    void uses(String old, String fresh) throws IOException {
        analysis.say("valid", SourceVersion.isIdentifier(fresh)
                && !SourceVersion.isKeyword(fresh)
                && fresh.codePoints().noneMatch(Character::isIdentifierIgnorable));
        Predicate<Name> wanted = name -> name.contentEquals(old) || name.contentEquals(fresh);
        List<Mention> mentions = new ArrayList<>();
        for (JCCompilationUnit unit : analysis.attributeAll()) {
            mentions.addAll(Mention.in(analysis, unit, wanted));
            sayLabels(unit, wanted);
            for (TreePath path : Analysis.find(unit, JCClassDecl.class::isInstance)) {
                joinOverrides(((JCClassDecl) path.getLeaf()).sym, wanted);
            }
        }
        Map<Symbol, Integer> numbers = new HashMap<>();
        for (Mention mention : mentions) {
            Symbol head = head(mention.symbol());
            numbers.putIfAbsent(head, numbers.size());
            analysis.say("use", mention.file(), mention.offset(), numbers.get(head), reach(head),
                    mention.declares());
        }
    }

    /** A label has no symbol, so its family is known by where it is declared. */
    private void sayLabels(JCCompilationUnit unit, Predicate<Name> wanted) throws IOException {
        String text = Analysis.text(unit);
        Predicate<JCTree> isLabelled = tree -> label(tree) != null && wanted.test(label(tree));
        for (TreePath path : Analysis.find(unit, isLabelled)) {
            JCTree use = (JCTree) path.getLeaf();
            for (Tree tree : path) {
                if (tree instanceof JCLabeledStatement declared && declared.label == label(use)) {
                    String file = unit.sourcefile.getName();
                    int offset = use == declared
                            ? use.pos
                            : text.lastIndexOf(label(use).toString(), Analysis.end(use, unit) - 1);
                    analysis.say("use", file, offset, file.concat(Integer.toString(declared.pos)),
                            "private", use == declared);
                    break;
                }
            }
        }
    }

    private static Name label(JCTree tree) {
        return switch (tree.getTag()) {
            case LABELLED -> ((JCLabeledStatement) tree).label;
            case BREAK -> ((JCTree.JCBreak) tree).label;
            case CONTINUE -> ((JCTree.JCContinue) tree).label;
            default -> null;
        };
    }

    /** The symbol that gives another its name: a constructor's class, or a record's field. */
    static Symbol namesake(Symbol symbol) {
        if (symbol.isConstructor()) {
            return symbol.owner;
        }
        boolean isParameter = symbol.kind == Kind.VAR
                && (symbol.flags() & Flags.PARAMETER) != 0
                && symbol.owner.isConstructor()
                && (symbol.owner.flags() & Flags.RECORD) != 0;
        boolean isAccessor = symbol.kind == Kind.MTH && symbol.type.getParameterTypes().isEmpty();
        if (isParameter || isAccessor) {
            ClassSymbol holder = symbol.enclClass();
            for (RecordComponent component : holder.getRecordComponents()) {
                if (component.name == symbol.name) {
                    return holder.members().findFirst(symbol.name, it -> it.kind == Kind.VAR);
                }
            }
        }
        return symbol;
    }

    /**
     * One of package; library, if the program does not declare it; entry, for a main method; top,
     * for a top-level class; private, if no other file can use it; and shared.
     */
    private String reach(Symbol head) {
        if (head.kind == Kind.PCK) {
            return "package";
        } else if (analysis.sourceOf(head) == null) {
            return "library";
        } else if (head.kind == Kind.MTH && head.name.contentEquals("main")) {
            return "entry";
        } else if (head.owner.kind == Kind.PCK) {
            return "top";
        }
        boolean hasAccessor = (head.owner.flags() & Flags.RECORD) != 0;
        boolean isLocal = head.owner.kind != Kind.TYP;
        return isLocal || head.isPrivate() && !hasAccessor ? "private" : "shared";
    }

    private void joinOverrides(ClassSymbol type, Predicate<Name> wanted) {
        if (type == null || type.type.isErroneous()) {
            return;
        }
        List<Symbol> methods = new ArrayList<>();
        for (Type holder : analysis.types.closure(type.type)) {
            holder.tsym.members()
                    .getSymbols(it -> it.kind == Kind.MTH && wanted.test(it.name) && !it.isStatic())
                    .forEach(methods::add);
        }
        for (Symbol one : methods) {
            for (Symbol other : methods) {
                if (one.name == other.name && one.overrides(other, type, analysis.types, false)) {
                    join(head(one), head(other));
                }
            }
        }
    }

    /** A library's symbol stays the head, so that its whole family is seen to be the library's. */
    private void join(Symbol one, Symbol other) {
        if (one != other) {
            boolean isOwn = analysis.sourceOf(one) != null;
            joined.put(isOwn ? one : other, isOwn ? other : one);
        }
    }

    private Symbol head(Symbol symbol) {
        Symbol head = namesake(symbol);
        while (joined.containsKey(head)) {
            head = joined.get(head);
        }
        return head;
    }
}
