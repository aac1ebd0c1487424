package jlive.support;

import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreeScanner;
import com.sun.tools.javac.api.BasicJavacTask;
import com.sun.tools.javac.api.ClientCodeWrapper;
import com.sun.tools.javac.api.JavacTaskPool;
import com.sun.tools.javac.code.ClassFinder;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Symbol.PackageSymbol;
import com.sun.tools.javac.code.Symtab;
import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.tree.JCTree.JCVariableDecl;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.JCDiagnostic;
import com.sun.tools.javac.util.Log;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.JavaFileObject;

/** javac on one reused context, for one set of options. */
@ClientCodeWrapper.Trusted
final class Compiler implements DiagnosticListener<JavaFileObject> {
    private final JavacTaskPool pool = new JavacTaskPool(1);
    private final MemoryFiles files;
    private final List<String> options;
    /** The context of the last compile, until {@link #tidy} has taken the user's classes out. */
    private Context used;
    private boolean parsing;

    Compiler(String[] options) throws IOException {
        this.options = List.of(options);
        files = new MemoryFiles();
    }

    /** Takes one diagnostic. Offsets count UTF-16 units; one that is unknown is negative. */
    private static native void diagnostic(boolean error, boolean syntax, String path,
            long at, long start, long end, String code, String message, String[] facts);

    /** Takes the type of one local variable whose type was left to javac. */
    private static native void inferred(String name, String type);

    /**
     * Compiles {@code paths}, and returns what javac printed: nothing, unless it crashed. After a
     * crash, or if this throws, the compiler must not be used again.
     */
    String compile(String[] paths, boolean reportInferred) {
        StringWriter printed = new StringWriter();
        withTask(paths, printed, task -> {
            if (reportInferred) {
                reportInferredTypes(task);
            }
            // This is the path that the javac command takes, so it stops where that would.
            return task.call();
        });
        return printed.toString();
    }

    /** What {@code query} makes of a task for {@code paths}. It too may throw. */
    String inspect(String[] paths, Function<JavacTask, String> query) {
        return withTask(paths, new StringWriter(), query);
    }

    private <T> T withTask(String[] paths, StringWriter printed, Function<JavacTask, T> work) {
        tidy();
        List<JavaFileObject> units = new ArrayList<>();
        for (String path : paths) {
            units.add(new SourceFile(path, null));
        }
        return pool.getTask(printed, files, this, options, null, units, task -> {
            used = ((BasicJavacTask) task).getContext();
            keepEndPositions(task);
            return work.apply(task);
        });
    }

    /**
     * Makes javac forget all that it read from sources and the class path. The pool only removes
     * the classes that were compiled: it would keep the listing of each package, and class files.
     */
    void tidy() {
        if (used == null) {
            return;
        }
        Symtab symbols = Symtab.instance(used);
        List<ClassSymbol> stale = new ArrayList<>();
        for (ClassSymbol type : symbols.getAllClasses()) {
            if (type.packge().modle == symbols.unnamedModule) {
                stale.add(type);
            }
        }
        for (ClassSymbol type : stale) {
            symbols.removeClass(symbols.unnamedModule, type.flatname);
        }
        for (Symbol member : symbols.unnamedModule.enclosedPackages) {
            if (member != symbols.rootPackage) {
                member.flags_field &= ~Flags.EXISTS;
                forgetListing((PackageSymbol) member);
            }
        }
        forgetListing(symbols.unnamedModule.unnamedPackage);
        used = null;
    }

    void setClassPath(String[] paths) throws IOException {
        files.setClassPath(paths);
    }

    private void forgetListing(PackageSymbol symbol) {
        symbol.members_field = null;
        symbol.package_info = null;
        symbol.completer = ClassFinder.instance(used).getCompleter();
    }

    @Override
    public void report(Diagnostic<? extends JavaFileObject> reported) {
        if (reported.getKind() == Diagnostic.Kind.NOTE) {
            return;
        }
        // getMessage() spells out every package; the log's formatter words it as the command does.
        String message = Log.instance(used).getDiagnosticFormatter()
                .formatMessage((JCDiagnostic) reported, Locale.ROOT);
        String path = reported.getSource() instanceof SourceFile source ? source.getName() : "";
        diagnostic(reported.getKind() == Diagnostic.Kind.ERROR, parsing, path,
                reported.getPosition(), reported.getStartPosition(), reported.getEndPosition(),
                reported.getCode(), message, Facts.of((JCDiagnostic) reported, used));
    }

    /** javac keeps them only for the sources that it is named, not for those that it finds. */
    private void keepEndPositions(JavacTask task) {
        task.addTaskListener(new TaskListener() {
            @Override
            public void started(TaskEvent event) {
                parsing = event.getKind() == TaskEvent.Kind.PARSE;
            }

            @Override
            public void finished(TaskEvent event) {
                parsing = false;
                if (event.getKind() == TaskEvent.Kind.PARSE) {
                    JCCompilationUnit unit = (JCCompilationUnit) event.getCompilationUnit();
                    Log.instance(used).setEndPosTable(unit.sourcefile, unit.endPositions);
                }
            }
        });
    }

    private static void reportInferredTypes(JavacTask task) {
        TreeScanner<Void, Void> scanner = new TreeScanner<>() {
            @Override
            public Void visitVariable(VariableTree tree, Void unused) {
                JCVariableDecl variable = (JCVariableDecl) tree;
                if (variable.declaredUsingVar() && variable.sym != null) {
                    inferred(variable.name.toString(), variable.sym.type.baseType().toString());
                }
                return super.visitVariable(tree, unused);
            }
        };
        task.addTaskListener(new TaskListener() {
            @Override
            public void finished(TaskEvent event) {
                if (event.getKind() == TaskEvent.Kind.ANALYZE) {
                    scanner.scan(event.getCompilationUnit(), null);
                }
            }
        });
    }
}
