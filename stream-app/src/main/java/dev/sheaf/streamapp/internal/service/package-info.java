/** One instance of the service, put together. */
@NullMarked
package dev.sheaf.streamapp.internal.service;

import org.jspecify.annotations.NullMarked;
