Third-party software in Sheaf's package

The folder lib holds these libraries, unchanged. Each is under its own licence, given here as its
POM states it. Notices and licence texts that a library ships are inside its jar, and may cover
further code that it bundles.

This file says nothing of the licence of Sheaf's own jars, whose names start with "sheaf-".
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.artifactId}-${library.version}.jar
  Library: ${library.groupId}:${library.artifactId}:${library.version}
<#if library.url??>
  Home:    ${library.url}
</#if>
<#list library.licenses as licence>
  Licence: ${(licence.name!"")?trim}<#if licence.url??> <${licence.url?trim}></#if>
</#list>
</#list>
