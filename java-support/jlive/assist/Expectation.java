package jlive.assist;

import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.tools.javac.code.Symtab;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCArrayAccess;
import com.sun.tools.javac.tree.JCTree.JCAssign;
import com.sun.tools.javac.tree.JCTree.JCAssignOp;
import com.sun.tools.javac.tree.JCTree.JCBinary;
import com.sun.tools.javac.tree.JCTree.JCCase;
import com.sun.tools.javac.tree.JCTree.JCConditional;
import com.sun.tools.javac.tree.JCTree.JCLambda;
import com.sun.tools.javac.tree.JCTree.JCMethodDecl;
import com.sun.tools.javac.tree.JCTree.JCMethodInvocation;
import com.sun.tools.javac.tree.JCTree.JCNewArray;
import com.sun.tools.javac.tree.JCTree.JCNewClass;
import com.sun.tools.javac.tree.JCTree.JCSwitch;
import com.sun.tools.javac.tree.JCTree.JCSwitchExpression;
import com.sun.tools.javac.tree.JCTree.JCTypeApply;
import com.sun.tools.javac.tree.JCTree.JCVariableDecl;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What the code around a name asks of it. */
final class Expectation {
    private Expectation() {}

    /** One of import, creation (after {@code new}), type and value. */
    static String role(TreePath name) {
        Tree leaf = name.getLeaf();
        Tree parent = name.getParentPath().getLeaf();
        return switch (parent.getKind()) {
            case IMPORT -> "import";
            case NEW_CLASS -> ((JCNewClass) parent).clazz == leaf ? "creation" : "value";
            case NEW_ARRAY -> ((JCNewArray) parent).elemtype == leaf ? "type" : "value";
            case PARAMETERIZED_TYPE ->
                    ((JCTypeApply) parent).clazz == leaf ? role(name.getParentPath()) : "type";
            case VARIABLE -> ((JCVariableDecl) parent).init == leaf ? "value" : "type";
            case TYPE_CAST -> ((JCTree.JCTypeCast) parent).expr == leaf ? "value" : "type";
            case INSTANCE_OF -> ((JCTree.JCInstanceOf) parent).expr == leaf ? "value" : "type";
            case ANNOTATION ->
                    ((JCTree.JCAnnotation) parent).annotationType == leaf ? "type" : "value";
            case METHOD, CLASS, INTERFACE, ENUM, RECORD, ARRAY_TYPE, UNION_TYPE, TYPE_PARAMETER,
                    EXTENDS_WILDCARD, SUPER_WILDCARD -> "type";
            default -> "value";
        };
    }

    /** The type that is switched on, if the name is the label of a case. */
    static Type selector(TreePath name) {
        TreePath path = name.getParentPath();
        // Newer javacs wrap a label in a tree of its own.
        path = path.getLeaf() instanceof JCCase ? path : path.getParentPath();
        if (path == null
                || !(path.getLeaf() instanceof JCCase label)
                || !label.getExpressions().contains(name.getLeaf())) {
            return null;
        }
        Tree owner = path.getParentPath().getLeaf();
        return owner instanceof JCSwitch statement
                ? statement.selector.type
                : ((JCSwitchExpression) owner).selector.type;
    }

    /** The types that would fit. There are none where any would. */
    static List<Type> types(Analysis analysis, TreePath name) {
        List<Type> types = new ArrayList<>(asked(analysis, name));
        types.removeIf(type -> !Analysis.isKnown(type) || type.hasTag(TypeTag.VOID));
        Type anything = analysis.symbols.objectType;
        return types.stream().anyMatch(type -> type.tsym == anything.tsym) ? List.of() : types;
    }

    private static List<Type> asked(Analysis analysis, TreePath path) {
        JCTree leaf = (JCTree) path.getLeaf();
        TreePath outer = path.getParentPath();
        JCTree parent = (JCTree) outer.getLeaf();
        Symtab symbols = analysis.symbols;
        boolean isPart = switch (parent.getTag()) {
            case PARENS, ERRONEOUS -> true;
            case TYPEAPPLY -> ((JCTypeApply) parent).clazz == leaf;
            case APPLY -> ((JCMethodInvocation) parent).meth == leaf;
            case NEWCLASS -> ((JCNewClass) parent).clazz == leaf;
            case CONDEXPR -> ((JCConditional) parent).cond != leaf;
            default -> false;
        };
        if (isPart) {
            return asked(analysis, outer);
        } else if (parent instanceof JCMethodInvocation || parent instanceof JCNewClass) {
            return new Calls(analysis).expected(outer, leaf);
        }
        return Collections.singletonList(switch (parent.getTag()) {
            case IF, WHILELOOP, DOLOOP, FORLOOP, CONDEXPR, NOT, AND, OR -> symbols.booleanType;
            case LT, LE, GT, GE, MINUS, MUL, DIV, MOD, NEG -> symbols.doubleType;
            case THROW, TYPEUNION -> symbols.throwableType;
            case INDEXED -> ((JCArrayAccess) parent).index == leaf ? symbols.intType : null;
            case NEWARRAY -> ((JCNewArray) parent).dims.contains(leaf) ? symbols.intType : null;
            case EQ, NE -> ((JCBinary) parent).lhs.type;
            case ASSIGN -> ((JCAssign) parent).lhs.type;
            case PLUS_ASG, MINUS_ASG, MUL_ASG, DIV_ASG -> ((JCAssignOp) parent).lhs.type;
            case METHODDEF ->
                    ((JCMethodDecl) parent).thrown.contains(leaf) ? symbols.throwableType : null;
            case RETURN -> result(outer);
            case VARDEF -> outer.getParentPath().getLeaf().getKind() == Tree.Kind.CATCH
                    ? symbols.throwableType
                    : declared((JCVariableDecl) parent, leaf);
            default -> selector(path);
        });
    }

    private static Type declared(JCVariableDecl variable, JCTree leaf) {
        return variable.init == leaf && variable.vartype != null ? variable.vartype.type : null;
    }

    private static Type result(TreePath statement) {
        for (Tree tree : statement) {
            if (tree instanceof JCLambda) {
                break;
            } else if (tree instanceof JCMethodDecl method) {
                return method.restype == null ? null : method.restype.type;
            }
        }
        return null;
    }
}
