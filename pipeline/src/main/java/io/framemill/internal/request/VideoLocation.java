package io.framemill.internal.request;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.framemill.internal.Json;
import io.framemill.internal.Words;
import io.framemill.internal.storage.FileInfo;
import io.framemill.internal.storage.Locations;
import io.framemill.internal.storage.Member;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a video's frames are.
 *
 * @param locations one file, folder or name; or the images of a list
 * @param list whether it is a list of images
 * @param found the file, if it lies in another and was found there; nobody need search again
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record VideoLocation(List<String> locations, boolean list, @Nullable FileInfo found)
    implements Serializable {
  public static final String LIST_PREFIX = "frames_list://";

  /** Stands for the folder of videos that every installation has, unless one has this name. */
  public static final String SAMPLES = "@samples";

  private static final Pattern ALIAS = Pattern.compile("<load-(dummy|zero)-video-(\\d+)>");
  private static final Set<String> VIDEO_EXTENSIONS =
      Set.of(
          "3g2 3gp 264 265 apng asf avi divx dv f4v flv gif h264 h265 hevc ivf m2t m2ts m2v m4v mjpeg mjpg mkv mov mp4 mpeg mpg mts mxf nut obu ogv qt rm rmvb ts vob webm wmv y4m"
              .split(" "));
  private static final Set<String> IMAGE_EXTENSIONS =
      Set.of("bmp", "jpeg", "jpg", "png", "tif", "tiff", "webp");

  public VideoLocation(List<String> locations, boolean list) {
    this(locations, list, null);
  }

  /** Returns where a video or an input is that was named on the command line. */
  public static String ofTyped(String typed) {
    boolean isSample = (typed + "/").startsWith(SAMPLES + "/") && !Files.exists(Path.of(SAMPLES));
    return Locations.absolute(
        isSample
            ? System.getProperty("framemill.home", ".") + "/" + typed.substring(1)
            : withoutAlias(typed));
  }

  public static VideoLocation of(String location) {
    return new VideoLocation(List.of(location), false);
  }

  public static VideoLocation of(FileInfo member) {
    return new VideoLocation(List.of(member.location()), false, member);
  }

  /** Returns where in a Parquet file its bytes are, if they are in one. */
  public Optional<Member.InParquet> parquetCell() {
    return found != null && found.member() instanceof Member.InParquet cell
        ? Optional.of(cell)
        : Optional.empty();
  }

  /** Returns SAM 3's names for generated videos as Framemill's own. */
  public static String withoutAlias(String name) {
    Matcher alias = ALIAS.matcher(name);
    return alias.matches()
        ? "synthetic:"
            + (alias.group(1).equals("dummy") ? "noise" : "black")
            + "?frames="
            + alias.group(2)
        : name;
  }

  public static boolean isVideoName(String location) {
    return VIDEO_EXTENSIONS.contains(Locations.extension(location));
  }

  public static boolean isImageName(String location) {
    return IMAGE_EXTENSIONS.contains(Locations.extension(location));
  }

  /** Returns a path without its extension, if that is a video's or an image's. */
  public static String stem(String path) {
    String name = path.replaceFirst("/+$", "");
    return isVideoName(name) || isImageName(name) ? name.substring(0, name.lastIndexOf('.')) : name;
  }

  /**
   * Returns where its file may be: as it is named, then with each extension added, then with each
   * in the place of its own. It is none for what is not one file.
   */
  public List<String> candidates(List<String> extensions) {
    if (list || isNamed() || found != null) {
      return List.of();
    }
    String location = locations.get(0);
    String path = Locations.withoutQuery(location);
    String query = Locations.query(location);
    Stream<String> others =
        Stream.of(path, isVideoName(path) ? stem(path) : path)
            .flatMap(name -> extensions.stream().map(extension -> name + "." + extension + query));
    return Stream.concat(Stream.of(location), others).distinct().toList();
  }

  /** Returns whether a text can hardly be anything but a video's path. */
  public static boolean looksLikeOne(String text) {
    return isVideoName(text)
        || isImageName(text)
        || text.contains("://")
        || Locations.isNamed(withoutAlias(text));
  }

  /** Returns whether it is a name that a decoder, and no file system, understands. */
  @JsonIgnore
  public boolean isNamed() {
    return !list && Locations.isNamed(locations.get(0));
  }

  /** Returns it for the dataset's {@code source} column, free of secrets. */
  public String describe() {
    List<String> scrubbed = locations.stream().map(Locations::scrub).toList();
    return list ? LIST_PREFIX + Json.text(scrubbed) : scrubbed.get(0);
  }

  /** Returns it in a form that is short enough for a message. */
  public String brief() {
    String first = locations.isEmpty() ? "" : Locations.scrub(locations.get(0));
    return list
        ? "the list of "
            + Words.count(locations.size(), "image")
            + (first.isEmpty() ? "" : " from " + first)
        : first;
  }
}
