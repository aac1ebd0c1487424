package jlive.assist;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.tools.javac.code.Kinds.Kind;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.ClassSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.parser.ParserFactory;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.tree.JCTree.JCMethodDecl;
import com.sun.tools.javac.tree.JCTree.JCVariableDecl;
import com.sun.tools.javac.tree.TreeInfo;
import java.io.IOException;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Finds declarations in the JDK's {@code src.zip}. */
record JdkSources(Analysis analysis, String zip) {
    /** Tells the comment above a declaration. Returns whether it is whole without any other. */
    boolean sayComment(Symbol symbol) {
        String text = read(Analysis.topClass(symbol));
        if (text == null) {
            return false;
        }
        JCCompilationUnit unit = ParserFactory.instance(analysis.context)
                .newParser(text, true, false, false)
                .parseCompilationUnit();
        JCTree declaration = find(unit, symbol);
        String comment = declaration == null ? null : unit.docComments.getCommentText(declaration);
        if (comment == null) {
            return false;
        }
        int end = text.lastIndexOf("*/", TreeInfo.getStartPos(declaration)) + 2;
        int start = Math.max(text.lastIndexOf("/**", end - 3), 0);
        analysis.say("comment", "", "", text.substring(start, end));
        return !comment.contains("{@inheritDoc");
    }

    private String read(ClassSymbol type) {
        if (type == null || type.packge().modle == null) {
            return null;
        }
        String path = type.flatname.toString().replace('.', '/').concat(".java");
        try (ZipFile sources = new ZipFile(zip)) {
            ZipEntry entry = sources.getEntry(String.join("/", type.packge().modle.name, path));
            return entry == null
                    ? null
                    : new String(sources.getInputStream(entry).readAllBytes(), UTF_8);
        } catch (IOException e) {
            // Many JDKs are installed without their sources.
            return null;
        }
    }

    private JCTree find(JCCompilationUnit unit, Symbol symbol) {
        List<JCTree> siblings = symbol.owner.kind == Kind.PCK
                ? unit.defs
                : find(unit, symbol.owner) instanceof JCClassDecl owner ? owner.defs : List.of();
        for (JCTree tree : siblings) {
            boolean isIt = switch (symbol.kind) {
                case TYP -> tree instanceof JCClassDecl type && type.name == symbol.name;
                case VAR -> tree instanceof JCVariableDecl field && field.name == symbol.name;
                default -> tree instanceof JCMethodDecl method && declares(method, symbol);
            };
            if (isIt) {
                return tree;
            }
        }
        return null;
    }

    private static boolean declares(JCMethodDecl method, Symbol symbol) {
        List<Type> parameters = symbol.type.getParameterTypes();
        boolean isSame = method.name == symbol.name && method.params.size() == parameters.size();
        for (int i = 0; isSame && i < parameters.size(); i++) {
            isSame = bare(method.params.get(i).vartype.toString())
                    .equals(bare(Spelling.type(parameters.get(i))));
        }
        return isSame;
    }

    /** A type without its arguments and qualifiers. */
    private static String bare(String type) {
        return type.replaceAll("<.*>", "").replaceAll("\\w+\\.", "");
    }
}
