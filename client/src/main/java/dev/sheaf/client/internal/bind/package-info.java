/** Between users' Java types and Sheaf's JSON. */
@NullMarked
package dev.sheaf.client.internal.bind;

import org.jspecify.annotations.NullMarked;
