package jlive.support;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import jdk.internal.vm.annotation.DontInline;
import jdk.internal.vm.annotation.ForceInline;
import jdk.internal.vm.annotation.Hidden;

/**
 * What the probes in a live run's classes call. Each passes its site's number to the worker.
 *
 * <p>It is defined in the boot loader, where {@code Hidden} keeps it out of stack traces.
 */
public final class Probe {
    private static final MethodHandle ON = MethodHandles.zero(int.class);
    private static final MethodHandle OFF = MethodHandles.constant(int.class, 1);
    /** The JIT takes its target for a constant, so code compiled after a cut has no probes left. */
    private static final MutableCallSite SWITCH = new MutableCallSite(ON);

    private static boolean recording;
    /** How many more characters may be shown at the long limit, before the short one applies. */
    private static int allowance;
    private static int longLimit;
    private static int shortLimit;

    private Probe() {}

    /** These return whether to go on recording. */
    private static native boolean takeNumbers(int site, long first, long second);

    private static native boolean takeText(int site, String text, int object);

    /** Whether the next exception will end the run with this status, and run none of its code. */
    private static native boolean mayUnwind(int status);

    /** Stands for {@code System.exit}, in runs without probes too. */
    @Hidden
    public static void exit(int status) {
        if (mayUnwind(status)) {
            throw new Error();
        }
        System.exit(status);
    }

    static void begin(int characters, int atFirst, int later) {
        allowance = characters;
        longLimit = atFirst;
        shortLimit = later;
        Show.forget();
        if (SWITCH.getTarget() != ON) {
            SWITCH.setTarget(ON);
        }
        recording = true;
    }

    @Hidden
    @ForceInline
    private static boolean on() {
        return recording && SWITCH.getTarget() == ON;
    }

    @Hidden
    @ForceInline
    public static void at(int site) {
        if (on()) {
            record(site, 0, 0, false, null, false);
        }
    }

    @Hidden
    @ForceInline
    public static void value(long value, int site) {
        if (on()) {
            record(site, value, 0, false, null, false);
        }
    }

    @Hidden
    @ForceInline
    public static void value(double value, int site) {
        if (on()) {
            record(site, Double.doubleToRawLongBits(value), 0, false, null, false);
        }
    }

    @Hidden
    @ForceInline
    public static void value(Object value, int site) {
        if (on()) {
            record(site, 0, 0, true, value, false);
        }
    }

    /** As {@link #value(Object, int)}, and with a number for the object's identity. */
    @Hidden
    @ForceInline
    public static void variable(Object value, int site) {
        if (on()) {
            record(site, 0, 0, true, value, true);
        }
    }

    @Hidden
    @ForceInline
    public static void operands(long left, long right, int site) {
        if (on()) {
            record(site, left, right, false, null, false);
        }
    }

    /** Records a value only when {@code ==} is about to be false on two equal strings. */
    @Hidden
    @ForceInline
    public static void compared(Object left, Object right, int site) {
        if (on() && left != right && left instanceof String text && text.equals(right)) {
            record(site, 0, 0, true, left, false);
        }
    }

    @Hidden
    @DontInline
    private static void record(
            int site, long first, long second, boolean isObject, Object value, boolean identify) {
        try {
            boolean goOn;
            if (isObject) {
                String text = Show.of(value, allowance > 0 ? longLimit : shortLimit);
                allowance -= allowance > 0 ? text.length() : 0;
                goOn = takeText(site, text, identify ? Show.identity(value) : 0);
            } else {
                goOn = takeNumbers(site, first, second);
            }
            if (!goOn) {
                recording = false;
                SWITCH.setTarget(OFF);
            }
        } catch (StackOverflowError | OutOfMemoryError e) {
            // The program may have room to go on, and must fail in its own code if it has not.
            recording = false;
        }
    }
}
