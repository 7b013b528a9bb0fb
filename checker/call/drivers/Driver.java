package gavel;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Serves calls of a Java method; checker/call/wire.h gives the form. It finds the submission by reflection, so no
 * compile error can point here. It has no lambdas, which are slow to start.
 */
public final class Driver {
    private static final String FUNCTION = "@FUNCTION@";
    private static final String CLASSES = "@CLASSES@";
    private static final int MOST_NESTING = 100;
    private static final int MOST_VALUES = 2_000_000;
    private static final int MOST_TEXT = 64 << 20;

    /** A reply of the kind "unusable" or "malformed". */
    private static final class Failure extends Exception {
        private static final long serialVersionUID = 1;
        final String kind;

        Failure(String kind, String reason) {
            super(reason);
            this.kind = kind;
        }
    }

    private final InputStream requests = new BufferedInputStream(new FileInputStream("/proc/self/fd/3"));
    private final ByteArrayOutputStream reply = new ByteArrayOutputStream();
    private final Map<Class<?>, Field[]> nodeFields = new HashMap<>();
    private int valuesPut;

    private Driver() throws IOException {}

    public static void main(String[] ignored) throws IOException, ReflectiveOperationException {
        Driver driver = new Driver();
        OutputStream replies = new FileOutputStream("/proc/self/fd/4", true);
        for (String word = driver.readUntil(' '); !word.isEmpty(); word = driver.readUntil(' ')) {
            driver.answer(word.equals("call+"));
            System.out.flush();
            driver.reply.write('\n');
            driver.reply.writeTo(replies);
        }
        System.exit(0); // The submission may have left threads running.
    }

    private void answer(boolean wantsArguments) throws IOException, ReflectiveOperationException {
        List<?> given = (List<?>) read();
        readUntil('\n');
        try {
            call(given, wantsArguments);
        } catch (Failure failure) {
            sendTexts(failure.kind, failure.getMessage());
        } catch (InvocationTargetException | ExceptionInInitializerError wrapper) {
            Throwable error = wrapper.getCause();
            String message = error.getMessage() == null ? "" : error.getMessage();
            sendTexts("raised", error.getClass().getSimpleName(), message, trace(error));
        }
    }

    private static String trace(Throwable error) {
        StringBuilder trace = new StringBuilder();
        int shown = 0;
        for (StackTraceElement frame : error.getStackTrace()) {
            boolean isOwn = frame.getModuleName() == null && frame.getLineNumber() > 0
                    && !frame.getClassName().startsWith("gavel.");
            if (isOwn && ++shown <= 10) trace.append("  at ").append(frame).append('\n');
        }
        return trace.toString();
    }

    private void call(List<?> given, boolean wantsArguments) throws Failure, ReflectiveOperationException {
        Failure failure = null;
        for (Class<?> owner : owners()) {
            for (Method method : methods(owner)) {
                Object[] arguments;
                try {
                    arguments = fitArguments(given, method);
                } catch (Failure misfit) {
                    if (failure == null || method.getParameterCount() == given.size()) failure = misfit;
                    continue;
                }
                given.clear(); // Its memory is the submission's now.
                method.setAccessible(true);
                Object result = method.invoke(Modifier.isStatic(method.getModifiers()) ? null : make(owner), arguments);
                start("returned");
                put(result, 0);
                valuesPut = 0;
                if (wantsArguments) put(arguments, -1);
                return;
            }
        }
        throw failure != null ? failure : new Failure("unusable", "there is no function named " + FUNCTION);
    }

    private static List<Class<?>> owners() {
        List<Class<?>> owners = new ArrayList<>();
        for (String name : CLASSES.split(" ")) {
            try {
                owners.add(Class.forName(name, false, Driver.class.getClassLoader()));
            } catch (ClassNotFoundException absent) {
                continue; // Solution is always tried.
            }
        }
        return owners;
    }

    // The public ones first, and in an order that is the same on every run.
    private static Collection<Method> methods(Class<?> owner) {
        Map<String, Method> methods = new TreeMap<>();
        for (Class<?> type = owner; type != null && type != Object.class; type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (!method.getName().equals(FUNCTION) || method.isSynthetic()) continue;
                String rank = Modifier.isPublic(method.getModifiers()) ? "0" : "1";
                methods.putIfAbsent(rank.concat(Arrays.toString(method.getParameterTypes())), method);
            }
        }
        return methods.values();
    }

    // By the constructor with the fewest parameters, which gets zeros, or an outer object for an inner class.
    private static Object make(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> best = null;
        for (Constructor<?> each : type.getDeclaredConstructors()) {
            if (best == null || each.getParameterCount() < best.getParameterCount()) best = each;
        }
        if (best == null) throw new InstantiationException(type.getName());
        Class<?>[] parameters = best.getParameterTypes();
        Object[] arguments = new Object[parameters.length];
        for (int at = 0; at < arguments.length; ++at) {
            boolean isOuter = parameters[at] == type.getEnclosingClass();
            arguments[at] = isOuter ? make(parameters[at]) : Array.get(Array.newInstance(parameters[at], 1), 0);
        }
        best.setAccessible(true);
        return best.newInstance(arguments);
    }

    private String readUntil(char end) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int next = requests.read(); next >= 0 && next != end; next = requests.read()) text.append((char) next);
        return text.toString();
    }

    private Object read() throws IOException {
        int letter = requests.read();
        if (letter == 's' || letter == 'y' || letter == 'o') {
            byte[] bytes = requests.readNBytes(Integer.parseInt(readUntil(':')));
            readUntil(' ');
            return letter == 's' ? new String(bytes, StandardCharsets.UTF_8) : bytes;
        }
        String text = readUntil(' ');
        if (letter == 'n') return null;
        if (letter == 'b') return text.equals("1");
        if (letter == 'f') return Double.valueOf(text.replace("nan", "NaN").replace("inf", "Infinity"));
        if (letter == 'i') return text.length() < 19 ? Long.valueOf(text) : integer(new BigInteger(text));
        int count = Integer.parseInt(text);
        if (letter == 'd') {
            Map<Object, Object> entries = new LinkedHashMap<>();
            for (int at = 0; at < count; ++at) entries.put(read(), read());
            return entries;
        }
        List<Object> items = new ArrayList<>(count);
        for (int at = 0; at < count; ++at) items.add(read());
        return items;
    }

    private static Object integer(BigInteger number) {
        return number.bitLength() < 64 ? Long.valueOf(number.longValue()) : number;
    }

    private Object[] fitArguments(List<?> given, Method method) throws Failure, ReflectiveOperationException {
        Type[] types = method.getGenericParameterTypes();
        if (types.length != given.size()) {
            throw new Failure("unusable", String.format("wrong number of arguments: %s takes %d, but the test gives %d",
                    FUNCTION, types.length, given.size()));
        }
        Object[] arguments = new Object[types.length];
        for (int at = 0; at < types.length; ++at) {
            try {
                arguments[at] = fit(given.get(at), types[at]);
            } catch (Failure misfit) {
                throw new Failure(misfit.kind, String.format("argument %d: %s", at + 1, misfit.getMessage()));
            }
        }
        return arguments;
    }

    private static Class<?> raw(Type type) {
        if (type instanceof ParameterizedType) return raw(((ParameterizedType) type).getRawType());
        if (type instanceof GenericArrayType) {
            return Array.newInstance(raw(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        }
        return type instanceof Class ? (Class<?>) type : Object.class;
    }

    private static Type inner(Type type, int index) {
        if (type instanceof GenericArrayType) return ((GenericArrayType) type).getGenericComponentType();
        if (type instanceof ParameterizedType) return ((ParameterizedType) type).getActualTypeArguments()[index];
        return raw(type).isArray() ? raw(type).getComponentType() : Object.class;
    }

    private Object fit(Object value, Type declared) throws Failure, ReflectiveOperationException {
        Class<?> type = raw(declared);
        if (value == null && !type.isPrimitive()) return null;
        Object fitted = value instanceof List ? fitItems((List<?>) value, declared) : fitPlain(value, type);
        if (value instanceof Map && type.isAssignableFrom(LinkedHashMap.class)) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                entries.put(fit(entry.getKey(), inner(declared, 0)), fit(entry.getValue(), inner(declared, 1)));
            }
            return entries;
        }
        if (fitted != null || (value instanceof List && fieldsOf(type).length > 0)) return fitted;
        String what = value instanceof List ? "a list" : value instanceof Map ? "a dict"
                : value instanceof String ? "a string" : value instanceof Boolean ? "a bool" : String.valueOf(value);
        throw new Failure("unusable", String.format("%.60s does not fit %s", what, type.getSimpleName()));
    }

    // Whether the value is an integer that has changed on becoming `held`.
    private static boolean rounds(Object value, double held) {
        if (value instanceof Double) return false;
        return Double.isInfinite(held) || new BigDecimal(held).compareTo(new BigDecimal(value.toString())) != 0;
    }

    // Null if it does not fit.
    private static Object fitPlain(Object value, Class<?> type) {
        if (value instanceof Long) {
            long number = (Long) value;
            if (type == long.class || type == Long.class) return value;
            if (type == BigInteger.class) return BigInteger.valueOf(number);
            boolean takesInt = type == int.class || type.isAssignableFrom(Integer.class);
            if (takesInt && (int) number == number) return (int) number;
            if ((type == short.class || type == Short.class) && (short) number == number) return (short) number;
            if ((type == byte.class || type == Byte.class) && (byte) number == number) return (byte) number;
        }
        if (value instanceof Number) {
            double number = ((Number) value).doubleValue();
            if (type == double.class || type == Double.class) return rounds(value, number) ? null : number;
            boolean overflows = Float.isInfinite((float) number) && !Double.isInfinite(number);
            boolean fits = !overflows && !rounds(value, (float) number);
            if ((type == float.class || type == Float.class) && fits) return (float) number;
        }
        if (value instanceof String && (type == char.class || type == Character.class)) {
            return ((String) value).length() == 1 ? (Object) ((String) value).charAt(0) : null;
        }
        return type.isInstance(value) || (type == boolean.class && value instanceof Boolean) ? value : null;
    }

    private Object fitItems(List<?> items, Type declared) throws Failure, ReflectiveOperationException {
        Class<?> type = raw(declared);
        if (fieldsOf(type).length > 0) return fitNodes(items, type);
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), items.size());
            for (int at = 0; at < items.size(); ++at) Array.set(array, at, fit(items.get(at), inner(declared, 0)));
            return array;
        }
        Collection<Object> collection = type.isAssignableFrom(ArrayList.class) ? new ArrayList<>()
                : type.isAssignableFrom(LinkedList.class) ? new LinkedList<>() : new LinkedHashSet<>();
        if (!type.isInstance(collection)) return null;
        for (Object item : items) collection.add(fit(item, inner(declared, 0)));
        return collection;
    }

    // val and next, or val, left and right; none for a class that is no node.
    private Field[] fieldsOf(Class<?> type) {
        Field[] fields = nodeFields.get(type);
        if (fields != null) return fields;
        Map<String, Field> named = new HashMap<>();
        if (type.getClassLoader() != null) {
            for (Field field : type.getDeclaredFields()) named.put(field.getName(), field);
        }
        fields = named.containsKey("left") ? new Field[] {named.get("val"), named.get("left"), named.get("right")}
                : new Field[] {named.get("val"), named.get("next")};
        if (Arrays.asList(fields).contains(null)) fields = new Field[0];
        Field.setAccessible(fields, true);
        nodeFields.put(type, fields);
        return fields;
    }

    // A list is a tree whose nodes have one child.
    private Object fitNodes(List<?> items, Class<?> type) throws Failure, ReflectiveOperationException {
        Field[] fields = fieldsOf(type);
        int sides = fields.length - 1;
        List<Object> nodes = new ArrayList<>();
        for (int at = 0; at < items.size(); ++at) {
            if (sides == 2 && items.get(at) == null) continue;
            if (at > nodes.size() * sides) throw new Failure("unusable", "a node of the tree has no parent");
            Object node = make(type);
            fields[0].set(node, fit(items.get(at), fields[0].getGenericType()));
            if (at > 0) fields[1 + (at - 1) % sides].set(nodes.get((at - 1) / sides), node);
            nodes.add(node);
        }
        return nodes.isEmpty() ? null : nodes.get(0);
    }

    private void start(String word) {
        reply.reset();
        valuesPut = 0;
        write("", word);
    }

    private void write(String letter, Object text) {
        reply.writeBytes(letter.concat(String.valueOf(text)).getBytes(StandardCharsets.UTF_8));
        reply.write(' ');
    }

    private void writeText(String letter, String text) {
        write(letter.concat(Integer.toString(text.getBytes(StandardCharsets.UTF_8).length)).concat(":"), text);
    }

    private void sendTexts(String word, String... texts) {
        start(word);
        for (String text : texts) writeText("s", text.substring(0, Math.min(text.length(), 4000)));
    }

    private void put(Object value, int depth) throws Failure, ReflectiveOperationException {
        if (depth > MOST_NESTING) throw new Failure("malformed", "the result has a cycle, or is nested over 100 deep");
        if (++valuesPut > MOST_VALUES) throw new Failure("malformed", "the result has more than 2,000,000 values");
        if (reply.size() > MOST_TEXT) throw new Failure("malformed", "the result is larger than 64 MiB");
        if (value == null) {
            write("n", "");
        } else if (value instanceof Boolean) {
            write("b", (Boolean) value ? "1" : "0");
        } else if (value instanceof Double || value instanceof Float) {
            String digits = Double.toString(((Number) value).doubleValue());
            write("f", digits.replace("NaN", "nan").replace("Infinity", "inf"));
        } else if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte
                || value instanceof BigInteger) {
            write("i", value);
        } else if (value instanceof CharSequence || value instanceof Character) {
            // Half of a surrogate pair would be encoded as a question mark, and might pass for one.
            writeText(StandardCharsets.UTF_8.newEncoder().canEncode(value.toString()) ? "s" : "o", value.toString());
        } else if (value.getClass().isArray()) {
            write("l", Array.getLength(value));
            for (int at = 0; at < Array.getLength(value); ++at) put(Array.get(value, at), depth + 1);
        } else if (value instanceof Collection) {
            write(value instanceof Set ? "e" : "l", ((Collection<?>) value).size());
            for (Object item : (Collection<?>) value) put(item, depth + 1);
        } else if (value instanceof Map) {
            write("d", ((Map<?, ?>) value).size());
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                put(entry.getKey(), depth + 1);
                put(entry.getValue(), depth + 1);
            }
        } else if (fieldsOf(value.getClass()).length > 0) {
            putNodes(value, depth);
        } else {
            writeText("o", value.getClass().getName());
        }
    }

    private void putNodes(Object root, int depth) throws Failure, ReflectiveOperationException {
        Field[] fields = fieldsOf(root.getClass());
        boolean isList = fields.length == 2;
        List<Object> queue = new ArrayList<>();
        queue.add(root);
        int count = 0; // up to the last node
        for (int at = 0; at < queue.size(); ++at) {
            Object node = queue.get(at);
            if (node == null) continue;
            count = at + 1;
            if (isList && at > 0 && node == queue.get(at / 2)) {
                throw new Failure("malformed", "the linked list has a cycle");
            }
            if (count > MOST_VALUES) {
                throw new Failure("malformed", "the tree has a cycle, or more than 2,000,000 values");
            }
            for (int side = 1; side < fields.length; ++side) queue.add(fields[side].get(node));
        }
        write(isList ? "L" : "T", count);
        for (Object node : queue.subList(0, count)) put(node == null ? null : fields[0].get(node), depth + 1);
    }
}
