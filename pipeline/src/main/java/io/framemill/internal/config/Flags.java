package io.framemill.internal.config;

import static java.util.stream.Collectors.toSet;

import io.framemill.UsageException;
import io.framemill.internal.Words;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Storage;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The words of a command line: {@code --key=value}, {@code --key value}, and the rest. */
public final class Flags {
  /** Beam's flags for Cloud Storage, which Framemill's own client follows too. */
  public static final List<String> STORAGE_KEYS = List.of("gcsEndpoint", "credentialFactoryClass");

  /** For one video alone: the id that a job would know it by, which seeds its random frames. */
  public static final String ID_KEY = "id";

  private static final String BARE = "true";

  private final Map<String, String> values = new LinkedHashMap<>();
  private final List<String> foreign = new ArrayList<>();
  private final List<String> operands = new ArrayList<>();

  private Flags() {}

  /** Reads the words, knowing the flags of {@code run} and some more that take a value. */
  public static Flags parse(List<String> words, String... moreKeys) {
    Set<String> switches =
        Arrays.stream(Flag.values()).filter(Flag::isSwitch).map(Flag::key).collect(toSet());
    Set<String> known = Stream.concat(Flag.keys().stream(), Stream.of(moreKeys)).collect(toSet());
    Flags flags = new Flags();
    for (Deque<String> rest = new ArrayDeque<>(words); !rest.isEmpty(); ) {
      String word = rest.remove();
      if (!word.startsWith("--")) {
        flags.operands.add(word);
        continue;
      }
      String[] parts = word.substring(2).split("=", 2);
      String key = parts[0];
      boolean valueFollows =
          !rest.isEmpty()
              && (switches.contains(key)
                  ? rest.element().matches("true|false")
                  : !rest.element().startsWith("--"));
      if (parts.length == 1 && !valueFollows && known.contains(key) && !switches.contains(key)) {
        throw new UsageException(word + " needs a value, as in " + word + "=...");
      }
      String value = parts.length > 1 ? parts[1] : valueFollows ? rest.remove() : BARE;
      String earlier = flags.values.put(key, value);
      if (!known.contains(key)) {
        flags.foreign.add("--" + key + "=" + value);
      } else if (earlier != null
          && !earlier.equals(value)
          && !switches.contains(key)
          && isIdentity(key)) {
        throw new UsageException("--" + key + " is given twice; keep one");
      }
    }
    return flags;
  }

  /** For other flags the last value wins; a second input would be dropped in silence. */
  private static boolean isIdentity(String key) {
    return key.equals(Flag.INPUT.key()) || key.equals(Flag.PLUGINS.key());
  }

  /** Returns the flags that are not Framemill's, for Beam. */
  public List<String> foreign() {
    return List.copyOf(foreign);
  }

  /** Returns the flags that {@code Job.of} takes. */
  public List<String> own() {
    return Stream.concat(Flag.keys().stream(), STORAGE_KEYS.stream())
        .filter(values::containsKey)
        .map(key -> "--" + key + "=" + values.get(key))
        .toList();
  }

  /** Returns the words that are no flags. */
  public List<String> operands() {
    return List.copyOf(operands);
  }

  /** Returns the one word that is no flag. */
  public String operand(String what) {
    if (operands.size() != 1) {
      throw new UsageException("name " + what + ", and only one; see 'framemill --help'");
    }
    return operands.get(0);
  }

  /** Returns these flags with one of them set. */
  public Flags with(Flag flag, String value) {
    Flags changed = new Flags();
    changed.values.putAll(values);
    changed.foreign.addAll(foreign);
    changed.operands.addAll(operands);
    changed.values.put(flag.key(), value);
    return changed;
  }

  public Flags withDefault(Flag flag, String value) {
    return with(flag, find(flag.key()).orElse(value));
  }

  /** Returns some keys, and those that every command takes. */
  public static List<String> withCommon(String... keys) {
    return Stream.of(List.of(keys), List.of(Flag.VERBOSE.key()), STORAGE_KEYS)
        .flatMap(List::stream)
        .toList();
  }

  /** Refuses any flag but these. */
  public void allowOnly(Collection<String> keys) {
    for (String key : values.keySet()) {
      if (!keys.contains(key)) {
        throw unknown(key, keys);
      }
    }
  }

  public static UsageException unknown(String key, Collection<String> validKeys) {
    return new UsageException(
        "there is no flag --"
            + key
            + " here; "
            + Words.suggest("--" + key, validKeys.stream().map(valid -> "--" + valid).toList()));
  }

  /** Returns a flag's value. An empty one counts as none, as a template's launcher passes it. */
  public Optional<String> find(String key) {
    return Optional.ofNullable(values.get(key)).filter(value -> !value.isEmpty());
  }

  public Optional<String> find(Flag flag) {
    return find(flag.key()).or(flag::defaultText);
  }

  public String get(Flag flag) {
    return find(flag)
        .orElseThrow(() -> new UsageException(flag.usage() + " is required. " + flag.help()));
  }

  public Optional<String> location(Flag flag) {
    return find(flag).map(Locations::absolute);
  }

  public boolean isSet(Flag flag) {
    return choice(flag, List.of("true", "false")).equals("true");
  }

  public <E extends Enum<E>> E choice(Flag flag, Class<E> type) {
    return constant(flag.toString(), get(flag), type);
  }

  public String choice(Flag flag, List<String> names) {
    return among(flag.toString(), get(flag), names);
  }

  /** Returns the constant that a flag's value names. */
  public static <E extends Enum<E>> E constant(String flag, String value, Class<E> type) {
    List<E> constants = List.of(type.getEnumConstants());
    List<String> names = constants.stream().map(Words::of).toList();
    return constants.get(names.indexOf(among(flag, value, names)));
  }

  private static String among(String flag, String value, List<String> names) {
    String name = value.toLowerCase(Locale.ROOT);
    if (!names.contains(name)) {
      throw new UsageException(flag + " cannot be '" + value + "'; " + Words.suggest(name, names));
    }
    return name;
  }

  public long integer(Flag flag, long min, long max) {
    String text = get(flag);
    if (!text.matches("[-+]?\\d{1,18}")
        || Long.parseLong(text) < min
        || Long.parseLong(text) > max) {
      String bounds =
          min == Long.MIN_VALUE ? "" : " from " + min + (max == Long.MAX_VALUE ? "" : " to " + max);
      throw new UsageException(flag + " must be an integer" + bounds + ", not '" + text + "'");
    }
    return Long.parseLong(text);
  }

  public double number(Flag flag, double min, double max) {
    String text = get(flag);
    double value =
        text.matches("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")
            ? Double.parseDouble(text)
            : Double.NaN;
    if (!(value >= min && value <= max)) {
      throw new UsageException(
          flag
              + " must be a number from "
              + Words.number(min)
              + " to "
              + Words.number(max)
              + ", not '"
              + text
              + "'");
    }
    return value;
  }

  /** Reads a flag's value, and blames the flag for whatever the parser refuses. */
  public <T> Optional<T> parsed(Flag flag, Function<String, T> parser) {
    try {
      return find(flag).map(parser);
    } catch (IllegalArgumentException e) {
      throw new UsageException(flag + ": " + e.getMessage());
    }
  }

  /** Returns the encoding that {@code --charset} names. */
  public Optional<String> charset() {
    try {
      return find(Flag.CHARSET).map(name -> Charset.forName(name).name());
    } catch (IllegalArgumentException e) {
      throw new UsageException(
          "--charset cannot be "
              + Words.quoted(get(Flag.CHARSET))
              + "; name one such as UTF-8, UTF-16LE, windows-1250, GBK or Shift_JIS");
    }
  }

  /** Returns how to reach Cloud Storage, by the flags that Beam has for it. */
  public Storage storage() {
    String endpoint = find("gcsEndpoint").orElse(null);
    // Credentials are never sent in the clear.
    boolean anonymous =
        (endpoint != null && endpoint.startsWith("http://"))
            || find("credentialFactoryClass").orElse("").endsWith("NoopCredentialFactory");
    return new Storage(endpoint, anonymous);
  }
}
