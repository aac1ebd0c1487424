package jlive.assist;

import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Kinds.Kind;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symbol.VarSymbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.tree.JCTree.JCCompilationUnit;
import com.sun.tools.javac.tree.JCTree.JCNewClass;
import com.sun.tools.javac.tree.JCTree.JCTypeApply;
import com.sun.tools.javac.tree.JCTree.JCVariableDecl;
import com.sun.tools.javac.tree.TreeInfo;
import com.sun.tools.javac.util.Constants;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.lang.model.element.ElementKind;

/** What a name is, and where it is declared. */
final class Describer {
    private final Analysis analysis;

    Describer(Analysis analysis) {
        this.analysis = analysis;
    }

    void describe(int offset, String jdkSources) throws IOException {
        Mention mention = at(offset);
        if (mention == null) {
            return;
        }
        Symbol symbol = meant(mention);
        Type used = mention.tree().type;
        boolean isExact = symbol == mention.symbol()
                && Analysis.isKnown(used)
                && (symbol.kind == Kind.VAR || used.hasTag(TypeTag.METHOD));
        boolean isMember = symbol.owner.kind == Kind.TYP || symbol.owner.kind == Kind.PCK;
        analysis.say("declaration", declaration(symbol, isExact ? used : symbol.type),
                isMember && symbol.owner != analysis.symbols.arrayClass
                        ? symbol.owner.getQualifiedName()
                        : "");
        for (Symbol documented : documented(symbol)) {
            Mention declared = declarationOf(documented);
            if (declared != null) {
                analysis.say("comment", declared.file(), TreeInfo.getStartPos(declared.tree()), "");
            } else if (analysis.sourceOf(documented) == null
                    && new JdkSources(analysis, jdkSources).sayComment(documented)) {
                break;
            }
        }
    }

    void define(int offset) throws IOException {
        Mention mention = at(offset);
        if (mention == null || mention.symbol().kind == Kind.PCK) {
            return;
        }
        Symbol symbol = meant(mention);
        // What javac adds by itself leads to what it is made from.
        for (Symbol candidate : List.of(symbol, Families.namesake(symbol), symbol.owner)) {
            Mention declared = declarationOf(candidate);
            if (declared != null) {
                analysis.say("declared", declared.file(), declared.offset());
                return;
            }
        }
        if (analysis.sourceOf(symbol) == null && Analysis.topClass(symbol) != null) {
            Symbol named = Families.namesake(symbol);
            analysis.say("library", named.name, named.owner.getQualifiedName());
        }
    }

    /** Tells the types that javac infers for the variables of these names. */
    void variables(List<String> names) throws IOException {
        analysis.attributeFocus();
        for (TreePath path : Analysis.find(analysis.focus, JCVariableDecl.class::isInstance)) {
            JCVariableDecl variable = (JCVariableDecl) path.getLeaf();
            if (variable.declaredUsingVar() && names.contains(variable.name.toString())
                    && variable.sym != null && Analysis.isKnown(variable.sym.type)) {
                analysis.say("variable", variable.name, variable.sym.type.baseType());
            }
        }
    }

    private Mention at(int offset) throws IOException {
        analysis.attributeFocus();
        for (Mention mention : Mention.in(analysis, analysis.focus, name -> true)) {
            if (mention.offset() == offset) {
                return mention;
            }
        }
        return null;
    }

    /** The class after {@code new} means the constructor that is called, if that was written. */
    private static Symbol meant(Mention mention) {
        TreePath path = mention.path();
        if (path.getParentPath().getLeaf() instanceof JCTypeApply generic
                && generic.clazz == path.getLeaf()) {
            path = path.getParentPath();
        }
        Tree parent = path.getParentPath().getLeaf();
        return parent instanceof JCNewClass creation
                        && creation.clazz == path.getLeaf()
                        && creation.def == null
                        && creation.constructor != null
                        && creation.constructor.kind == Kind.MTH
                        && (creation.constructor.flags() & Flags.GENERATEDCONSTR) == 0
                ? creation.constructor.baseSymbol()
                : mention.symbol();
    }

    private Mention declarationOf(Symbol symbol) throws IOException {
        JCCompilationUnit unit = analysis.sourceOf(symbol);
        if (unit == null) {
            return null;
        }
        Symbol named = Families.namesake(symbol);
        for (Mention mention : Mention.in(analysis, unit, name -> name == named.name)) {
            if (mention.declares() && mention.symbol() == symbol) {
                return mention;
            }
        }
        return null;
    }

    /** The symbol, and then each method that it overrides. */
    private List<Symbol> documented(Symbol symbol) {
        List<Symbol> documented = new ArrayList<>(List.of(symbol));
        if (symbol.kind == Kind.MTH && !symbol.isConstructor()) {
            Symbol.ClassSymbol owner = symbol.enclClass();
            for (Type holder : analysis.types.closure(owner.type)) {
                holder.tsym.members()
                        .getSymbolsByName(symbol.name, other -> other != symbol
                                && symbol.overrides(other, owner, analysis.types, false))
                        .forEach(documented::add);
            }
        }
        return documented;
    }

    private String declaration(Symbol symbol, Type type) {
        StringBuilder text = new StringBuilder();
        if (symbol.kind == Kind.PCK) {
            return "package ".concat(symbol.getQualifiedName().toString());
        } else if (symbol.kind == Kind.TYP) {
            text.append(symbol.getKind().name().toLowerCase(Locale.ROOT).replace('_', ' '));
            text.append(' ').append(Spelling.type(type));
            Type parent = analysis.types.supertype(type);
            if (symbol.getKind() == ElementKind.CLASS
                    && parent.hasTag(TypeTag.CLASS)
                    && parent.tsym != analysis.symbols.objectType.tsym) {
                text.append(" extends ").append(Spelling.type(parent));
            }
        } else if (symbol instanceof VarSymbol variable) {
            text.append(Spelling.type(type)).append(' ').append(symbol.name);
            Object constant = variable.getConstValue();
            if (constant != null) {
                text.append(" = ").append(Constants.format(constant, variable.type));
            }
        } else {
            text.append(symbol.isStatic() ? "static " : "");
            if (!symbol.isConstructor()) {
                text.append(Spelling.type(type.getReturnType())).append(' ');
            }
            text.append(Families.namesake(symbol).name).append('(');
            text.append(String.join(", ", Spelling.parameters(analysis, symbol, type))).append(')');
            List<String> thrown = Spelling.types(type.getThrownTypes());
            if (!thrown.isEmpty()) {
                text.append(" throws ").append(String.join(", ", thrown));
            }
        }
        return text.toString();
    }
}
