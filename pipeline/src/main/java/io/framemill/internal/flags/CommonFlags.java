package io.framemill.internal.flags;

import static java.util.Objects.requireNonNull;

import io.framemill.UsageException;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import io.framemill.internal.dataset.Dataset;
import io.framemill.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The flags that every command takes, and the words that are none of its flags. */
public final class CommonFlags {
  @Option(names = "--verbose", description = "Shows logs and stack traces.")
  public boolean verbose;

  @Option(
      names = "--s3Endpoint",
      paramLabel = "URL",
      description = "The server for s3://, on all workers; else as AWS_ENDPOINT_URL says, or AWS.")
  @Nullable String s3Endpoint;

  @Option(
      names = "--s3RequesterPays",
      description = "Agrees to pay for reading a requester-pays bucket on S3.")
  boolean s3RequesterPays;

  @Option(
      names = "--gcsUserProject",
      paramLabel = "PROJECT",
      description = "The project that pays for reading a requester-pays bucket on gs://.")
  @Nullable String gcsUserProject;

  // Beam's flags for Cloud Storage, which Framemill's own client follows too.
  @Option(names = "--gcsEndpoint", hidden = true)
  public @Nullable String gcsEndpoint;

  @Option(names = "--credentialFactoryClass", hidden = true)
  public @Nullable String credentialFactoryClass;

  // By this the Python package asks for a result as JSON, in place of the text on standard output.
  @Option(names = "--resultFile", hidden = true)
  public @Nullable Path resultFile;

  // Flags.parse sets these, since picocli gives a mixin neither.
  List<String> otherWords = List.of();
  @Nullable CommandSpec command;

  public Storage storage() {
    // Credentials are never sent in the clear.
    boolean anonymous =
        (gcsEndpoint != null && gcsEndpoint.startsWith("http://"))
            || (credentialFactoryClass != null
                && credentialFactoryClass.endsWith("NoopCredentialFactory"));
    if (s3Endpoint != null && !s3Endpoint.matches("https?://[\\w.:\\[\\]-]+[\\w./-]*")) {
      throw new UsageException(
          "--s3Endpoint must be a URL such as http://localhost:9000, not "
              + Words.quoted(s3Endpoint));
    }
    return new Storage(gcsEndpoint, anonymous, s3Endpoint, gcsUserProject, s3RequesterPays);
  }

  /** Hands the command's result to the program that started it, if that has asked. */
  public void answer(Record result) throws IOException {
    if (resultFile != null) {
      Json.MAPPER.writeValue(resultFile.toFile(), result);
    }
  }

  /** Returns the command's own flags. */
  List<OptionSpec> options() {
    return requireNonNull(command).options();
  }

  public List<String> names() {
    return options().stream().map(OptionSpec::longestName).toList();
  }

  /** Returns the words that are no flags, and refuses a flag that the command does not have. */
  public List<String> operands() {
    for (String word : otherWords) {
      if (word.startsWith("--")) {
        throw Flags.unknown(word.split("=", 2)[0], names());
      }
    }
    return otherWords;
  }

  /** Returns the one word that is no flag. */
  public String operand(String what) {
    if (operands().size() != 1) {
      throw new UsageException(
          "name "
              + what
              + ", and only one; see 'framemill "
              + requireNonNull(command).name()
              + " --help'");
    }
    return otherWords.get(0);
  }

  public Dataset dataset() throws IOException {
    return Dataset.existing(storage(), operand("a dataset's folder"));
  }

  void refuseOperands() {
    for (String word : otherWords) {
      if (!word.startsWith("--")) {
        throw new UsageException(
            Words.quoted(word)
                + " belongs to no flag; put specs and globs in quotes, as in --recipe='vjepa2"
                + " clips=3'");
      }
    }
  }
}
