package jlive.assist;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ErroneousTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.tools.javac.api.JavacTaskImpl;
import com.sun.tools.javac.code.Kinds.Kind;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symtab;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.comp.Attr;
import com.sun.tools.javac.comp.AttrContext;
import com.sun.tools.javac.comp.Enter;
import com.sun.tools.javac.comp.Env;
import com.sun.tools.javac.comp.Todo;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.tree.TreeInfo;
import com.sun.tools.javac.util.Context;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Takes javac through its first stages whatever errors they find, and gathers an answer. */
final class Analysis {
    final JavacTaskImpl task;
    final Context context;
    final Types types;
    final Symtab symbols;
    /** The source that the question is about. */
    final JCCompilationUnit focus;
    private final Set<JCCompilationUnit> units = new LinkedHashSet<>();
    private final StringBuilder answer = new StringBuilder();

    Analysis(JavacTask task) throws IOException {
        this.task = (JavacTaskImpl) task;
        context = this.task.getContext();
        for (CompilationUnitTree unit : task.parse()) {
            units.add((JCCompilationUnit) unit);
        }
        focus = units.iterator().next();
        types = Types.instance(context);
        symbols = Symtab.instance(context);
    }

    /** Gives types to the focus's code. */
    void attributeFocus() throws IOException {
        task.enter();
        for (JCTree tree : focus.defs) {
            if (tree instanceof JCClassDecl declaration && declaration.sym != null) {
                Attr.instance(context).attribClass(declaration.pos(), declaration.sym);
            }
        }
    }

    /** Gives types to the code of every source, and of those that they use, and returns them. */
    Set<JCCompilationUnit> attributeAll() throws IOException {
        task.enter();
        for (Todo todo = Todo.instance(context); !todo.isEmpty(); ) {
            Env<AttrContext> env = todo.remove();
            units.add(env.toplevel);
            Attr.instance(context).attrib(env);
        }
        return units;
    }

    /** The source that declares a symbol, or null if a class file does. */
    JCCompilationUnit sourceOf(Symbol symbol) {
        ClassSymbol type = topClass(symbol);
        Env<AttrContext> env = type == null ? null : Enter.instance(context).getEnv(type);
        return env == null ? null : env.toplevel;
    }

    /** The top-level class around a symbol. A package has none, nor has an array's member. */
    static ClassSymbol topClass(Symbol symbol) {
        while (symbol.owner != null && symbol.owner.kind != Kind.PCK) {
            symbol = symbol.owner;
        }
        return symbol instanceof ClassSymbol type ? type : null;
    }

    /** The environment of the innermost class around a tree. */
    Env<AttrContext> classEnv(TreePath path) {
        Enter enter = Enter.instance(context);
        for (Tree tree : path) {
            if (tree instanceof JCClassDecl declaration
                    && declaration.sym != null
                    && enter.getEnv(declaration.sym) != null) {
                return enter.getEnv(declaration.sym);
            }
        }
        return enter.getTopLevelEnv(focus);
    }

    /** The trees of a source that are wanted, even those within a syntax error. */
    static List<TreePath> find(JCCompilationUnit unit, Predicate<JCTree> wanted) {
        List<TreePath> found = new ArrayList<>();
        new TreePathScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void unused) {
                if (tree != null && wanted.test((JCTree) tree)) {
                    found.add(new TreePath(getCurrentPath(), tree));
                }
                return super.scan(tree, unused);
            }

            @Override
            public Void visitErroneous(ErroneousTree tree, Void unused) {
                return scan(tree.getErrorTrees(), unused);
            }
        }.scan(new TreePath(unit), null);
        return found;
    }

    static int end(JCTree tree, JCCompilationUnit unit) {
        return TreeInfo.getEndPos(tree, unit.endPositions);
    }

    static String text(JCCompilationUnit unit) throws IOException {
        return unit.sourcefile.getCharContent(true).toString();
    }

    static boolean isKnown(Type type) {
        return type != null && !type.isErroneous();
    }

    /** Adds a record to the answer. */
    void say(String tag, Object... fields) {
        answer.append(tag);
        for (Object field : fields) {
            answer.append('\u001f');
            answer.append(field.toString().replace('\u001f', ' ').replace('\u001e', ' '));
        }
        answer.append('\u001e');
    }

    String finish() {
        // The context is used again, and would take what is left here for part of that compile.
        Todo.instance(context).clear();
        return answer.toString();
    }
}
