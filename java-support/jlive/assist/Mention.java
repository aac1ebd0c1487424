package jlive.assist;

import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.tools.javac.code.Kinds.Kind;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.tree.JCTree.JCFieldAccess;
import com.sun.tools.javac.tree.JCTree.JCIdent;
import com.sun.tools.javac.tree.JCTree.JCImport;
import com.sun.tools.javac.tree.JCTree.JCMemberReference;
import com.sun.tools.javac.tree.JCTree.JCMethodDecl;
import com.sun.tools.javac.tree.JCTree.JCTypeParameter;
import com.sun.tools.javac.tree.JCTree.JCVariableDecl;
import com.sun.tools.javac.util.Name;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A name as it is written in a source, and the symbol that it declares or stands for. */
record Mention(TreePath path, int offset, Symbol symbol, boolean declares) {
    /** What lies between a class's modifiers and its name. */
    private static final Pattern HEADING =
            Pattern.compile("\\s*@?(class|interface|enum|record)\\s+");

    /** The mentions in a source whose names are wanted and which javac has resolved. */
    static List<Mention> in(Analysis analysis, JCCompilationUnit unit, Predicate<Name> wanted)
            throws IOException {
        String text = Analysis.text(unit);
        List<Mention> mentions = new ArrayList<>();
        Predicate<JCTree> isNamed = tree -> name(tree) != null && wanted.test(name(tree));
        for (TreePath path : Analysis.find(unit, isNamed)) {
            JCTree tree = (JCTree) path.getLeaf();
            String name = name(tree).toString();
            int offset = offset(tree, name, unit, text);
            Symbol symbol = symbol(analysis, path);
            // The trees that javac adds have the place of something else.
            if (symbol != null && symbol.kind.isValid() && symbol.kind != Kind.ERR
                    && isAt(text, offset, name)) {
                boolean declares = !(tree instanceof JCTree.JCExpression);
                mentions.add(new Mention(path, offset, symbol.baseSymbol(), declares));
            }
        }
        return mentions;
    }

    JCTree tree() {
        return (JCTree) path.getLeaf();
    }

    String file() {
        return path.getCompilationUnit().getSourceFile().getName();
    }

    private static Name name(JCTree tree) {
        return switch (tree.getTag()) {
            case IDENT -> ((JCIdent) tree).name;
            case SELECT -> ((JCFieldAccess) tree).name;
            case REFERENCE -> ((JCMemberReference) tree).name;
            case VARDEF -> ((JCVariableDecl) tree).name;
            case CLASSDEF -> ((JCClassDecl) tree).name;
            case TYPEPARAMETER -> ((JCTypeParameter) tree).name;
            case METHODDEF -> {
                JCMethodDecl method = (JCMethodDecl) tree;
                boolean creates = method.sym != null && method.sym.isConstructor();
                yield creates ? method.sym.owner.name : method.name;
            }
            default -> null;
        };
    }

    private static int offset(JCTree tree, String name, JCCompilationUnit unit, String text) {
        if (tree instanceof JCClassDecl type) {
            int start = Math.max(type.pos, Analysis.end(type.mods, unit));
            Matcher heading = HEADING.matcher(text).region(Math.max(start, 0), text.length());
            return heading.lookingAt() ? heading.end() : -1;
        }
        boolean isLast = tree instanceof JCFieldAccess || tree instanceof JCMemberReference;
        return isLast ? Analysis.end(tree, unit) - name.length() : tree.pos;
    }

    private static boolean isAt(String text, int offset, String name) {
        int end = offset + name.length();
        return !name.isEmpty()
                && text.startsWith(name, offset)
                && (end == text.length() || !Character.isJavaIdentifierPart(text.charAt(end)));
    }

    private static Symbol symbol(Analysis analysis, TreePath path) {
        JCTree tree = (JCTree) path.getLeaf();
        Tree parent = path.getParentPath().getLeaf();
        if (parent instanceof JCImport clause && clause.isStatic()
                && tree instanceof JCFieldAccess access) {
            // It stands for every static member of its name, so javac gives it no symbol.
            Type holder = access.selected.type;
            List<Members.Member> members = !Analysis.isKnown(holder)
                    ? List.of()
                    : new Members(analysis, analysis.classEnv(path))
                            .of(holder, false, it -> it.name == access.name && it.isStatic());
            return members.isEmpty() ? null : members.get(0).symbol();
        }
        return switch (tree.getTag()) {
            case IDENT -> ((JCIdent) tree).sym;
            case SELECT -> ((JCFieldAccess) tree).sym;
            case REFERENCE -> ((JCMemberReference) tree).sym;
            case VARDEF -> ((JCVariableDecl) tree).sym;
            case CLASSDEF -> ((JCClassDecl) tree).sym;
            case METHODDEF -> ((JCMethodDecl) tree).sym;
            default -> tree.type == null ? null : tree.type.tsym;
        };
    }
}
