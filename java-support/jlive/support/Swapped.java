package jlive.support;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.StringConcatException;
import java.lang.invoke.StringConcatFactory;
import java.util.concurrent.CopyOnWriteArrayList;

/** What code that was swapped in calls: to tell when it first runs, and for its new literals. */
public final class Swapped {
    private static final CopyOnWriteArrayList<String> TEXTS = new CopyOnWriteArrayList<>();

    /** The number of the swap whose code has not run yet, or 0. */
    private static volatile int awaited;

    private Swapped() {}

    private static native void firstCall();

    public static void called(int swap) {
        if (swap == awaited) {
            awaited = 0;
            firstCall();
        }
    }

    /** Returns its number, which it keeps for the old code that may still need it. */
    private static int keep(String text) {
        TEXTS.addIfAbsent(text.intern());
        return TEXTS.indexOf(text);
    }

    public static String text(int number) {
        return TEXTS.get(number);
    }

    public static long bits(short first, short second, short third, short last) {
        return (long) first << 48 | (second & 0xffffL) << 32 | (third & 0xffffL) << 16 | last & 0xffffL;
    }

    /**
     * Bootstraps a concatenation whose last operand is the number of its recipe. It is linked
     * before its first call rather than around it, so no frame of this class is under the program's.
     */
    public static CallSite concat(Lookup caller, String name, MethodType type) throws ReflectiveOperationException {
        MutableCallSite site = new MutableCallSite(type);
        MethodType linking = MethodType.methodType(MethodHandle.class, Lookup.class, CallSite.class, int.class);
        MethodHandle link = MethodHandles.lookup().findStatic(Swapped.class, "link", linking);
        link = MethodHandles.dropArguments(link.bindTo(caller).bindTo(site), 0, parts(type).parameterList());
        site.setTarget(MethodHandles.foldArguments(MethodHandles.exactInvoker(type), link));
        return site;
    }

    private static MethodHandle link(Lookup caller, CallSite site, int recipe) throws StringConcatException {
        MethodType parts = parts(site.type());
        CallSite plain = StringConcatFactory.makeConcatWithConstants(caller, "concat", parts, text(recipe));
        site.setTarget(MethodHandles.dropArguments(plain.getTarget(), parts.parameterCount(), int.class));
        return site.getTarget();
    }

    private static MethodType parts(MethodType type) {
        return type.dropParameterTypes(type.parameterCount() - 1, type.parameterCount());
    }
}
