package io.framemill.internal.remote;

import io.framemill.internal.JobException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.URL;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Authenticator;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.Route;
import org.jspecify.annotations.Nullable;

/**
 * The proxies that {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY} name, else the
 * JVM's.
 */
final class Proxies extends ProxySelector implements Authenticator {
  static final Proxies OF_ENVIRONMENT = new Proxies(System.getenv());

  private static final String AUTHORIZATION = "Proxy-Authorization";
  private static final String IPV4 = "\\d{1,3}(\\.\\d{1,3}){3}";
  private static final Pattern NETWORK =
      Pattern.compile("(?<base>" + IPV4 + ")/(?<bits>[12]?\\d|3[0-2])");

  private final Map<String, String> environment;

  Proxies(Map<String, String> environment) {
    this.environment = environment;
  }

  /** Opens a connection for a client that takes no selector. */
  static HttpURLConnection connect(URL url) throws IOException {
    URI server = URI.create(url.getProtocol() + "://" + url.getAuthority());
    return (HttpURLConnection) url.openConnection(OF_ENVIRONMENT.select(server).get(0));
  }

  private String variable(String name) {
    return environment
        .getOrDefault(name, environment.getOrDefault(name.toUpperCase(Locale.ROOT), ""))
        .strip();
  }

  private Optional<HttpUrl> proxyFor(HttpUrl url) {
    String name = url.scheme() + "_proxy";
    String address = variable(name);
    if (address.isEmpty() || isExempt(url)) {
      return Optional.empty();
    }
    HttpUrl proxy = HttpUrl.parse(address.contains("://") ? address : "http://" + address);
    if (proxy == null || proxy.isHttps()) {
      throw new JobException(
          name.toUpperCase(Locale.ROOT)
              + " must look like http://host:port; correct it, or unset it");
    }
    return Optional.of(proxy);
  }

  private boolean isExempt(HttpUrl url) {
    return Pattern.compile("[,\\s]+")
        .splitAsStream(variable("no_proxy").toLowerCase(Locale.ROOT))
        .anyMatch(
            entry -> entry.equals("*") || isInDomain(url, entry) || isInNetwork(url.host(), entry));
  }

  private static boolean isInDomain(HttpUrl url, String domain) {
    String end = "." + domain.replaceFirst("^\\*?\\.", "");
    return ("." + url.host()).endsWith(end) || ("." + url.host() + ":" + url.port()).endsWith(end);
  }

  private static boolean isInNetwork(String host, String entry) {
    Matcher network = NETWORK.matcher(entry);
    return network.matches()
        && host.matches(IPV4)
        && (address(host) ^ address(network.group("base")))
                >> (32 - Integer.parseInt(network.group("bits")))
            == 0;
  }

  private static long address(String dotted) {
    return Stream.of(dotted.split("\\.", -1))
        .mapToLong(Long::parseLong)
        .reduce(0, (high, low) -> high << 8 | low);
  }

  @Override
  public List<Proxy> select(URI uri) {
    return Optional.ofNullable(HttpUrl.get(uri))
        .flatMap(this::proxyFor)
        .map(
            proxy ->
                List.of(
                    new Proxy(
                        Proxy.Type.HTTP,
                        InetSocketAddress.createUnresolved(proxy.host(), proxy.port()))))
        .orElseGet(() -> ProxySelector.getDefault().select(uri));
  }

  @Override
  public void connectFailed(URI uri, SocketAddress proxy, IOException failure) {}

  @Override
  public @Nullable Request authenticate(@Nullable Route route, Response challenge) {
    Request request = challenge.request();
    return proxyFor(request.url())
        .filter(proxy -> !proxy.username().isEmpty() && request.header(AUTHORIZATION) == null)
        .map(proxy -> Credentials.basic(proxy.username(), proxy.password()))
        .map(credentials -> request.newBuilder().header(AUTHORIZATION, credentials).build())
        .orElse(null);
  }
}
