package jlive.assist;

import com.sun.source.util.TreePath;
import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Kinds.Kind;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.TypeTag;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCExpression;
import com.sun.tools.javac.tree.JCTree.JCFieldAccess;
import com.sun.tools.javac.tree.JCTree.JCMethodInvocation;
import com.sun.tools.javac.tree.JCTree.JCNewClass;
import com.sun.tools.javac.tree.TreeInfo;
import com.sun.tools.javac.util.Name;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import jlive.assist.Members.Member;

/** The methods and constructors that a call may mean, finished or not. */
final class Calls {
    private final Analysis analysis;
    private final Types types;

    Calls(Analysis analysis) {
        this.analysis = analysis;
        this.types = analysis.types;
    }

    /** Takes the cursor, then the round brackets around it, and tells of the first call's. */
    void signatures(int[] offsets) throws IOException {
        analysis.attributeFocus();
        String text = Analysis.text(analysis.focus);
        for (int i = 1; i < offsets.length; i++) {
            int open = offsets[i];
            for (TreePath call : Analysis.find(analysis.focus, tree -> opensAt(tree, open, text))) {
                List<Member> overloads = overloads(call);
                if (!overloads.isEmpty()) {
                    say(i - 1, (JCTree) call.getLeaf(), overloads, offsets[0], text);
                    return;
                }
            }
        }
    }

    /** The types that an argument of a call could have. */
    List<Type> expected(TreePath call, JCTree argument) {
        List<JCExpression> arguments = arguments((JCTree) call.getLeaf());
        int index = arguments.indexOf(argument);
        List<Type> expected = new ArrayList<>();
        for (Member overload : index < 0 ? List.<Member>of() : overloads(call)) {
            if (takes(overload, arguments, index)) {
                Type parameter = parameter(overload, index);
                expected.add(overload.type().hasTag(TypeTag.FORALL)
                        ? types.erasure(parameter)
                        : parameter);
            }
        }
        return expected;
    }

    private void say(int which, JCTree call, List<Member> overloads, int cursor, String text) {
        List<JCExpression> arguments = arguments(call);
        int index = 0;
        for (JCExpression argument : arguments) {
            int end = Analysis.end(argument, analysis.focus);
            if (end > 0 && end < cursor && text.substring(end, cursor).strip().startsWith(",")) {
                index++;
            }
        }
        Symbol resolved = call instanceof JCNewClass creation
                ? creation.constructor
                : TreeInfo.symbol(((JCMethodInvocation) call).meth);
        int best = -1;
        for (int i = 0; i < overloads.size(); i++) {
            Member overload = overloads.get(i);
            Symbol symbol = overload.symbol();
            if (takes(overload, arguments, index) && (best < 0 || symbol == resolved)) {
                best = i;
            }
            analysis.say("overload",
                    symbol.isConstructor() ? symbol.owner.name : symbol.name,
                    String.join("\n", Spelling.parameters(analysis, symbol, overload.type())),
                    symbol.isConstructor() ? "" : Spelling.type(overload.type().getReturnType()));
        }
        for (int i = 0; best < 0 && i < overloads.size(); i++) {
            best = parameter(overloads.get(i), index) == null ? -1 : i;
        }
        analysis.say("call", which, Math.max(best, 0), index);
    }

    private boolean opensAt(JCTree tree, int open, String text) {
        if (tree instanceof JCNewClass creation) {
            int end = Math.max(creation.pos, Analysis.end(creation.clazz, analysis.focus));
            return end <= open && text.indexOf('(', end) == open;
        }
        // The call that javac adds to a constructor has no end.
        return tree instanceof JCMethodInvocation call
                && Analysis.end(call.meth, analysis.focus) > 0
                && call.pos == open;
    }

    /** Those with the fewest parameters come first. */
    private List<Member> overloads(TreePath call) {
        Members members = new Members(analysis, analysis.classEnv(call));
        List<Member> found = new ArrayList<>();
        if (call.getLeaf() instanceof JCNewClass creation) {
            Type type = creation.clazz.type;
            Symbol named = TreeInfo.symbol(creation.clazz);
            if (named != null && named.kind == Kind.TYP && named.type.hasTag(TypeTag.CLASS)) {
                boolean isExact = Analysis.isKnown(type) && type.tsym == named && !type.isRaw();
                found = members.constructors(isExact ? type : named.type, creation.def != null);
            }
        } else {
            JCExpression method = ((JCMethodInvocation) call.getLeaf()).meth;
            Name name = TreeInfo.name(method);
            Type own = analysis.classEnv(call).enclClass.sym.type;
            if (name == null) {
                return found;
            } else if (name.contentEquals("this")) {
                found = members.constructors(own, true);
            } else if (name.contentEquals("super") && types.supertype(own).hasTag(TypeTag.CLASS)) {
                found = members.constructors(types.supertype(own), true);
            } else if (!(method instanceof JCFieldAccess access)) {
                found = members.inScope(symbol -> symbol.kind == Kind.MTH && symbol.name == name);
                Type nearest = found.isEmpty() ? null : found.get(0).site();
                found.removeIf(member -> member.site().tsym != nearest.tsym);
            } else if (Analysis.isKnown(access.selected.type)) {
                boolean ofType = Members.isType(access.selected);
                found = members.after(access.selected, symbol -> symbol.kind == Kind.MTH
                        && symbol.name == name
                        && (!ofType || symbol.isStatic()));
            }
        }
        found.sort(Comparator.comparingInt(member -> member.type().getParameterTypes().size()));
        return found;
    }

    /** Whether it has a parameter for the argument at {@code index}, and fits all the others. */
    private boolean takes(Member overload, List<JCExpression> arguments, int index) {
        for (int i = 0; i < Math.max(arguments.size(), index + 1); i++) {
            Type parameter = parameter(overload, i);
            Type given = i < arguments.size() ? arguments.get(i).type : null;
            if (parameter == null) {
                return arguments.isEmpty();
            }
            boolean isValue = Analysis.isKnown(given)
                    && (given.isPrimitive() || given.hasTag(TypeTag.CLASS));
            if (isValue && !types.isAssignable(given.baseType(), types.erasure(parameter))) {
                return false;
            }
        }
        return true;
    }

    /** The type that an argument must have, or null if there are too many. */
    private Type parameter(Member overload, int index) {
        List<Type> parameters = overload.type().getParameterTypes();
        int last = parameters.size() - 1;
        if ((overload.symbol().flags() & Flags.VARARGS) != 0 && index >= last) {
            return types.elemtypeOrType(parameters.get(last));
        }
        return index <= last ? parameters.get(index) : null;
    }

    private static List<JCExpression> arguments(JCTree call) {
        return call instanceof JCNewClass creation
                ? creation.args
                : ((JCMethodInvocation) call).args;
    }
}
