package dev.rehearse.platform.http;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** The largest body that an endpoint takes. Without it, that is 1 MB. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Takes {
    int megabytes();

    /** For an endpoint where gzip or ZIP may hold more than could be sent plain. */
    int unpackedMegabytes() default 0;

    /** Whether it reads a record at a time, so that the whole need not fit in memory. */
    boolean streamed() default false;
}
