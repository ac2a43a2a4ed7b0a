package io.framemill.internal.storage;

import io.framemill.internal.JobException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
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

  private final Map<String, String> environment;

  Proxies(Map<String, String> environment) {
    this.environment = environment;
  }

  private String variable(String name) {
    return environment
        .getOrDefault(name, environment.getOrDefault(name.toUpperCase(Locale.ROOT), ""))
        .strip();
  }

  private Optional<HttpUrl> proxyFor(HttpUrl url) {
    String name = url.scheme() + "_proxy";
    if (variable(name).isEmpty() || isExempt(url)) {
      return Optional.empty();
    }
    HttpUrl proxy =
        HttpUrl.parse(variable(name).contains("://") ? variable(name) : "http://" + variable(name));
    if (proxy == null) {
      throw new JobException(
          name.toUpperCase(Locale.ROOT)
              + " must look like http://host:port; correct it, or unset it");
    }
    return Optional.of(proxy);
  }

  private boolean isExempt(HttpUrl url) {
    return Pattern.compile("[,\\s]+")
        .splitAsStream(variable("no_proxy").toLowerCase(Locale.ROOT))
        .map(domain -> "." + domain.replaceFirst("^\\*?\\.", ""))
        .anyMatch(
            domain ->
                domain.equals(".*")
                    || ("." + url.host()).endsWith(domain)
                    || ("." + url.host() + ":" + url.port()).endsWith(domain));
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
