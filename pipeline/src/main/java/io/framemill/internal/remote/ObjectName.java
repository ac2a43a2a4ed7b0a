package io.framemill.internal.remote;

import io.framemill.internal.storage.Locations;

/** Where something is in a store of objects, which has keys with slashes in place of folders. */
record ObjectName(String scheme, String bucket, String key) {
  static ObjectName of(String location) {
    String[] parts = location.substring(location.indexOf("://") + 3).split("/", 2);
    return new ObjectName(Locations.scheme(location), parts[0], parts.length > 1 ? parts[1] : "");
  }

  String location() {
    return scheme + "://" + bucket + "/" + key;
  }

  /** Returns another object of the same bucket. */
  ObjectName withKey(String otherKey) {
    return new ObjectName(scheme, bucket, otherKey);
  }

  boolean mayBeFile() {
    return !key.isEmpty() && !key.endsWith("/");
  }

  /** Returns what the keys in this folder start with. */
  String prefix() {
    return key.isEmpty() ? "" : Locations.child(key, "");
  }

  /** Returns whether a listing of this folder shows a key that has its prefix. */
  boolean lists(String keyInside, int depth) {
    return Locations.isListed(keyInside.substring(prefix().length()), depth);
  }
}
