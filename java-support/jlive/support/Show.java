package jlive.support;

import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import jdk.internal.misc.Unsafe;

/**
 * The text of a value, made without running any of the user's code, taking a lock or an identity
 * hash. The user's objects are read field by field. Of the JDK's, only classes that are known to
 * call back into nothing are asked for their contents.
 */
final class Show {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final int DEPTH = 5;
    private static final int LARGEST_NUMBER_BITS = 4096;

    /** Iterating over these runs only their own code, and changes no order. */
    private static final Set<String> CONTAINERS = Set.of(
            "java.util.ArrayDeque", "java.util.ArrayList", "java.util.Arrays$ArrayList",
            "java.util.ArrayList$SubList", "java.util.Collections$EmptyList",
            "java.util.Collections$EmptyMap", "java.util.Collections$EmptySet",
            "java.util.Collections$SingletonList", "java.util.EnumMap", "java.util.HashMap",
            "java.util.HashMap$KeySet", "java.util.HashMap$Values", "java.util.HashMap$EntrySet",
            "java.util.HashSet", "java.util.ImmutableCollections$List12",
            "java.util.ImmutableCollections$ListN", "java.util.ImmutableCollections$Map1",
            "java.util.ImmutableCollections$MapN", "java.util.ImmutableCollections$Set12",
            "java.util.ImmutableCollections$SetN", "java.util.LinkedHashMap",
            "java.util.LinkedHashSet", "java.util.LinkedList", "java.util.PriorityQueue",
            "java.util.RegularEnumSet", "java.util.TreeMap",
            "java.util.concurrent.ConcurrentHashMap", "java.util.concurrent.CopyOnWriteArrayList");
    private static final Set<String> ENTRIES = Set.of(
            "java.util.AbstractMap$SimpleEntry", "java.util.AbstractMap$SimpleImmutableEntry",
            "java.util.HashMap$Node", "java.util.HashMap$TreeNode", "java.util.KeyValueHolder",
            "java.util.LinkedHashMap$Entry", "java.util.TreeMap$Entry");

    /** Each of these is replaced whole, never changed, so that threads need no lock. */
    private static Layout[] layouts = {};
    private static Known[] known = {};
    private static int identities;

    private record Layout(Class<?> type, Field[] fields, long[] offsets) {}

    private record Known(WeakReference<Object> object, int number) {}

    private final StringBuilder out = new StringBuilder();
    private final Object[] enclosing = new Object[DEPTH];
    private final int limit;
    private int depth;

    private Show(int limit) {
        this.limit = limit;
    }

    /** At most {@code limit} characters, and then {@code …} if there was more. */
    static String of(Object value, int limit) {
        Show show = new Show(limit);
        try {
            show.value(value);
        } catch (RuntimeException | LinkageError e) {
            // Another thread is changing it, or a field's class is not on the class path.
            show.out.append('\u2026');
        }
        if (show.isFull()) {
            boolean splitsPair = Character.isHighSurrogate(show.out.charAt(limit - 1));
            show.out.setLength(splitsPair ? limit - 1 : limit);
            show.out.append('\u2026');
        }
        return show.out.toString();
    }

    /** A number for the object, if it can change; the same one for as long as it is seen often. */
    static int identity(Object value) {
        if (value == null || value instanceof String || value instanceof Enum || isBox(value)) {
            return 0;
        }
        Known[] recent = known;
        for (Known one : recent) {
            if (one.object.refersTo(value)) {
                return one.number;
            }
        }
        Known[] more = new Known[Math.min(recent.length + 1, 256)];
        System.arraycopy(recent, 0, more, 1, more.length - 1);
        more[0] = new Known(new WeakReference<>(value), ++identities);
        known = more;
        return more[0].number;
    }

    /** Lets go of the last run's classes and objects. */
    static void forget() {
        layouts = new Layout[0];
        known = new Known[0];
        identities = 0;
    }

    private static boolean isBox(Object value) {
        return value instanceof Integer || value instanceof Long || value instanceof Double
                || value instanceof Boolean || value instanceof Character || value instanceof Float
                || value instanceof Byte || value instanceof Short;
    }

    private static boolean isJdks(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader == ClassLoader.getPlatformClassLoader();
    }

    private boolean isFull() {
        return out.length() > limit;
    }

    private void value(Object value) {
        if (value instanceof Character c) {
            quote(c.toString(), '\'');
        } else if (value == null || isBox(value)) {
            out.append(value);
        } else if (value instanceof String || value instanceof StringBuilder) {
            quote((CharSequence) value, '"');
        } else if (value instanceof Enum<?> constant) {
            out.append(constant.name());
        } else if (depth == DEPTH) {
            out.append('\u2026');
        } else if (isEnclosing(value)) {
            out.append("(cycle)");
        } else {
            enclosing[depth++] = value;
            compound(value, value.getClass());
            depth--;
        }
    }

    private boolean isEnclosing(Object value) {
        for (int i = 0; i < depth; i++) {
            if (enclosing[i] == value) {
                return true;
            }
        }
        return false;
    }

    private void compound(Object value, Class<?> type) {
        if (type.isArray()) {
            array(value, Array.getLength(value));
        } else if (type.isHidden()) {
            out.append("lambda");
        } else if (!isJdks(type)) {
            fields(value, layout(type));
        } else if (CONTAINERS.contains(type.getName())) {
            container(value);
        } else if (ENTRIES.contains(type.getName())) {
            entry((Map.Entry<?, ?>) value);
        } else {
            otherOfJdk(value, type);
        }
    }

    private void otherOfJdk(Object value, Class<?> type) {
        String name = type.getName();
        if (value instanceof java.util.Vector) {
            // Its own methods would wait for its lock.
            long count = UNSAFE.objectFieldOffset(java.util.Vector.class, "elementCount");
            array(field(value, java.util.Vector.class, "elementData"), UNSAFE.getInt(value, count));
        } else if (value instanceof java.util.TreeSet
                && field(value, type, "m") instanceof java.util.TreeMap<?, ?> whole
                && whole.getClass() == java.util.TreeMap.class) {
            // A view of part of one would call the user's comparator.
            container(whole.keySet());
        } else if (name.equals("java.util.Collections$UnmodifiableRandomAccessList")) {
            value(field(value, type.getSuperclass(), "list"));
        } else if (name.equals("java.util.Collections$UnmodifiableMap")) {
            value(field(value, type, "m"));
        } else if (value instanceof Optional<?> optional) {
            out.append("Optional[");
            if (optional.isPresent()) {
                value(optional.get());
            }
            out.append(']');
        } else if (value instanceof Throwable) {
            out.append(simpleName(type)).append('(');
            value(field(value, Throwable.class, "detailMessage"));
            out.append(')');
        } else if (isSmallNumber(value) || name.startsWith("java.time.Local")
                || name.equals("java.time.Duration") || name.equals("java.io.File")
                || name.equals("sun.nio.fs.UnixPath") || name.startsWith("java.util.OptionalInt")) {
            out.append(value);
        } else {
            out.append(simpleName(type));
        }
    }

    private static boolean isSmallNumber(Object value) {
        return value instanceof BigInteger big ? big.bitLength() < LARGEST_NUMBER_BITS
                : value instanceof BigDecimal big ? big.unscaledValue().bitLength() < LARGEST_NUMBER_BITS
                : value instanceof java.util.concurrent.atomic.AtomicInteger
                        || value instanceof java.util.concurrent.atomic.AtomicLong;
    }

    private static Object field(Object value, Class<?> declaring, String name) {
        return UNSAFE.getReference(value, UNSAFE.objectFieldOffset(declaring, name));
    }

    private void array(Object array, int length) {
        out.append('[');
        for (int i = 0; i < length && !isFull(); i++) {
            out.append(i == 0 ? "" : ", ");
            if (array instanceof int[] numbers) {
                out.append(numbers[i]);
            } else {
                value(array instanceof Object[] objects ? objects[i] : Array.get(array, i));
            }
        }
        out.append(']');
    }

    private void container(Object value) {
        boolean isMap = value instanceof Map;
        String separator = "";
        out.append(isMap ? '{' : '[');
        for (Object item : isMap ? ((Map<?, ?>) value).entrySet() : (Collection<?>) value) {
            if (isFull()) {
                break;
            }
            out.append(separator);
            separator = ", ";
            if (isMap) {
                entry((Map.Entry<?, ?>) item);
            } else {
                value(item);
            }
        }
        out.append(isMap ? '}' : ']');
    }

    private void entry(Map.Entry<?, ?> entry) {
        value(entry.getKey());
        out.append('=');
        value(entry.getValue());
    }

    private void fields(Object value, Layout layout) {
        boolean isRecord = value instanceof Record;
        out.append(simpleName(layout.type)).append(isRecord ? '[' : '{');
        for (int i = 0; i < layout.fields.length && !isFull(); i++) {
            out.append(i == 0 ? "" : ", ").append(layout.fields[i].getName()).append('=');
            value(read(value, layout.fields[i].getType(), layout.offsets[i]));
        }
        out.append(isRecord ? ']' : '}');
    }

    private static Object read(Object value, Class<?> type, long offset) {
        return switch (type.isPrimitive() ? type.getName() : "") {
            case "int" -> UNSAFE.getInt(value, offset);
            case "long" -> UNSAFE.getLong(value, offset);
            case "double" -> UNSAFE.getDouble(value, offset);
            case "float" -> UNSAFE.getFloat(value, offset);
            case "boolean" -> UNSAFE.getBoolean(value, offset);
            case "char" -> UNSAFE.getChar(value, offset);
            case "short" -> UNSAFE.getShort(value, offset);
            case "byte" -> UNSAFE.getByte(value, offset);
            default -> UNSAFE.getReference(value, offset);
        };
    }

    /** The fields that the user wrote, those of superclasses first. */
    private static Layout layout(Class<?> type) {
        Layout[] all = layouts;
        for (Layout layout : all) {
            if (layout.type == type) {
                return layout;
            }
        }
        List<Field> fields = new ArrayList<>();
        for (Class<?> level = type; !isJdks(level); level = level.getSuperclass()) {
            int at = 0;
            for (Field field : level.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                    fields.add(at++, field);
                }
            }
        }
        long[] offsets = new long[fields.size()];
        for (int i = 0; i < offsets.length; i++) {
            offsets[i] = UNSAFE.objectFieldOffset(fields.get(i));
        }
        Layout layout = new Layout(type, fields.toArray(new Field[0]), offsets);
        Layout[] more = Arrays.copyOf(all, all.length + 1);
        more[all.length] = layout;
        layouts = more;
        return layout;
    }

    /** As the source names it. {@code getSimpleName} would load the enclosing class. */
    private static String simpleName(Class<?> type) {
        String name = type.getName();
        int start = Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1;
        while (start < name.length() && Character.isDigit(name.charAt(start))) {
            start++;
        }
        return start < name.length() ? name.substring(start) : "anonymous";
    }

    private void quote(CharSequence text, char quote) {
        out.append(quote);
        for (int i = 0; i < text.length() && !isFull(); i++) {
            char c = text.charAt(i);
            int escape = c == quote ? -1 : "\\\n\t\r".indexOf(c);
            if (c == quote || escape >= 0) {
                out.append('\\').append(c == quote ? quote : "\\ntr".charAt(escape));
            } else if (c < ' ') {
                out.append(c < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
            } else {
                out.append(c);
            }
        }
        out.append(quote);
    }
}
