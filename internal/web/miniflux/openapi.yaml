openapi: 3.1.0
info:
  title: Sheaf
  version: "1"
  description: Sheaf's REST API. It has the routes, statuses and shapes of Miniflux 2.3.5.
  license: {name: MIT, identifier: MIT}
servers:
  - url: ..
security:
  - key: []
  - bearer: []
  - password: []

paths:
  /v1/me:
    get:
      summary: The calling account
      responses: {"200": {$ref: "#/components/responses/User"}, default: &failure {$ref: "#/components/responses/Failure"}}
  /v1/users:
    get:
      summary: Every account (administrator)
      responses:
        "200": {description: The accounts, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/User"}}}}}
        default: *failure
    post:
      summary: Add an account (administrator)
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/UserCreation"}}}}
      responses: {"201": {$ref: "#/components/responses/User"}, default: *failure}
  /v1/users/{user}:
    parameters: [{name: user, in: path, required: true, description: "An id; for GET, also a name", schema: {type: string}}]
    get:
      summary: One account (administrator)
      responses: {"200": {$ref: "#/components/responses/User"}, default: *failure}
    put:
      summary: Change your account, or any as an administrator
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/UserChange"}}}}
      responses: {"201": {$ref: "#/components/responses/User"}, default: *failure}
    delete:
      summary: Remove another account with its data (administrator)
      responses: &done {"204": {description: Done}, default: *failure}
  /v1/users/{user}/mark-all-as-read:
    parameters: [{name: user, in: path, required: true, description: Your own id, schema: &id {type: integer, format: int64}}]
    put: {summary: Mark all your entries read, responses: *done}

  /v1/api-keys:
    get:
      summary: Your keys, without their tokens
      responses:
        "200": {description: The keys, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/APIKey"}}}}}
        default: *failure
    post:
      summary: Make a key; only this reply has its token
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/APIKeyCreation"}}}}
      responses:
        "201": {description: The key, content: {application/json: {schema: {$ref: "#/components/schemas/APIKey"}}}}
        default: *failure
  /v1/api-keys/{key}:
    parameters: [{name: key, in: path, required: true, schema: *id}]
    delete: {summary: Revoke a key, responses: *done}

  /v1/categories:
    get:
      summary: Your folders
      parameters: [{name: counts, in: query, description: Adds feed_count and total_unread, schema: &flag {type: boolean}}]
      responses:
        "200": {description: The folders, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Category"}}}}}
        default: *failure
    post:
      summary: Add a folder
      requestBody: &categoryChange {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/CategoryChange"}}}}
      responses: {"201": {$ref: "#/components/responses/Category"}, default: *failure}
  /v1/categories/{category}:
    parameters: [&category {name: category, in: path, required: true, schema: *id}]
    put:
      summary: Change a folder
      requestBody: *categoryChange
      responses: {"201": {$ref: "#/components/responses/Category"}, default: *failure}
    delete: {summary: Remove a folder with its feeds and their entries, responses: *done}
  /v1/categories/{category}/mark-all-as-read:
    parameters: [*category]
    put: {summary: Mark a folder's entries read, responses: *done}
  /v1/categories/{category}/refresh:
    parameters: [*category]
    put: {summary: "Ask for a folder's feeds to be fetched, without waiting", responses: *done}
  /v1/categories/{category}/feeds:
    parameters: [*category]
    get:
      summary: A folder's feeds
      responses: {"200": {$ref: "#/components/responses/Feeds"}, default: *failure}
  /v1/categories/{category}/applicants:
    parameters: [*category]
    get:
      summary: The sites that wait to join a folder's portal
      responses:
        "200": {description: The longest waiting first, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Applicant"}}}}}
        default: *failure
  /v1/categories/{category}/applicants/{applicant}:
    parameters: [*category, &applicant {name: applicant, in: path, required: true, schema: *id}]
    delete: {summary: Decline a site, responses: *done}
  /v1/categories/{category}/applicants/{applicant}/approve:
    parameters: [*category, *applicant]
    post:
      summary: Subscribe to a site in the portal's folder
      responses:
        "201": {description: Subscribed, content: {application/json: {schema: {type: object, properties: {feed_id: *id}}}}}
        default: *failure

  /v1/entries:
    get:
      summary: A page of your entries
      parameters: &filters
        - {name: status, in: query, schema: {type: array, items: &status {type: string, enum: [read, unread]}}}
        - &starred {name: starred, in: query, schema: *flag}
        - {name: search, in: query, description: In the query language; by relevance unless order is given, schema: &text {type: string}}
        - {name: tags, in: query, description: Keywords that must all be the entry's, schema: &texts {type: array, items: *text}}
        - {name: feed_id, in: query, schema: *id}
        - {name: category_id, in: query, schema: *id}
        - {name: globally_visible, in: query, description: Leaves out what has hide_globally, schema: *flag}
        - {name: after_entry_id, in: query, schema: *id}
        - {name: before_entry_id, in: query, schema: *id}
        - {name: published_after, in: query, schema: &seconds {type: integer, format: int64, description: Unix seconds}}
        - {name: published_before, in: query, schema: *seconds}
        - {name: after, in: query, description: The same as published_after, schema: *seconds}
        - {name: before, in: query, description: The same as published_before, schema: *seconds}
        - {name: changed_after, in: query, schema: *seconds}
        - {name: changed_before, in: query, schema: *seconds}
        - name: order
          in: query
          schema: {type: string, default: published_at, enum: [published_at, id, created_at, changed_at, status, title, author, category_id, category_title]}
        - {name: direction, in: query, schema: {type: string, default: asc, enum: [asc, desc]}}
        - {name: limit, in: query, description: 0 is the maximum, schema: {type: integer, default: 100, minimum: 0, maximum: 1000}}
        - &offset {name: offset, in: query, schema: {type: integer, minimum: 0}}
      responses: &entries
        "200": {description: The page, content: {application/json: {schema: {$ref: "#/components/schemas/EntryPage"}}}}
        default: *failure
    put:
      summary: Mark entries; ids that are not yours are passed over
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Marking"}}}}
      responses: *done
  /v1/categories/{category}/entries:
    parameters: [*category]
    get: {summary: A page of a folder's entries, parameters: *filters, responses: *entries}
  /v1/feeds/{feed}/entries:
    parameters: [&feed {name: feed, in: path, required: true, schema: *id}]
    get: {summary: A page of a feed's entries, parameters: *filters, responses: *entries}
  /v1/entries/ids:
    get:
      summary: The ids of your entries, highest first
      parameters:
        - {name: status, in: query, schema: *status}
        - *starred
        - {name: limit, in: query, schema: {type: integer, default: 10000, minimum: 0, maximum: 10000}}
        - *offset
      responses:
        "200": {description: The page, content: {application/json: {schema: {$ref: "#/components/schemas/EntryIDPage"}}}}
        default: *failure
  /v1/entries/{entry}:
    parameters: [&entry {name: entry, in: path, required: true, schema: *id}]
    get:
      summary: One entry
      responses: &oneEntry {"200": {$ref: "#/components/responses/Entry"}, default: *failure}
    put:
      summary: Rewrite an entry, for your account alone
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/EntryChange"}}}}
      responses: {"201": {$ref: "#/components/responses/Entry"}, default: *failure}
  /v1/categories/{category}/entries/{entry}:
    parameters: [*category, *entry]
    get: {summary: One entry of a folder, responses: *oneEntry}
  /v1/feeds/{feed}/entries/{entry}:
    parameters: [*feed, *entry]
    get: {summary: One entry of a feed, responses: *oneEntry}
  /v1/feeds/{feed}/entries/import:
    parameters: [*feed]
    post:
      summary: Add an entry to a feed, for your account alone
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/EntryImport"}}}}
      responses:
        "200": {description: It was there already, content: &entryID {application/json: {schema: {type: object, properties: {id: *id}}}}}
        "201": {description: It was added, content: *entryID}
        default: *failure
  /v1/entries/{entry}/bookmark:
    parameters: [*entry]
    put: {summary: Toggle an entry's star, responses: *done}
  /v1/entries/{entry}/star:
    parameters: [*entry]
    put: {summary: Toggle an entry's star, responses: *done}
  /v1/entries/{entry}/save:
    parameters: [*entry]
    post: {summary: "Always refused, as Sheaf has no integrations", responses: {"400": *failure, default: *failure}}
  /v1/entries/{entry}/fetch-content:
    parameters: [*entry]
    get:
      summary: The article at an entry's link
      parameters: [{name: update_content, in: query, description: Also stores it as the entry's content, schema: *flag}]
      responses:
        "200": {description: The article, content: {application/json: {schema: {$ref: "#/components/schemas/Article"}}}}
        default: *failure
  /v1/flush-history:
    put: &flush
      summary: Remove your entries that are read and not starred
      responses: {"202": {description: Done}, default: *failure}
    delete: *flush
  /v1/enclosures/{enclosure}:
    parameters: [{name: enclosure, in: path, required: true, schema: *id}]
    get:
      summary: One enclosure
      responses:
        "200": {description: The enclosure, content: {application/json: {schema: {$ref: "#/components/schemas/Enclosure"}}}}
        default: *failure
    put:
      summary: Record how far it has been played
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Playback"}}}}
      responses: *done

  /v1/feeds:
    get:
      summary: Your feeds
      responses: {"200": {$ref: "#/components/responses/Feeds"}, default: *failure}
    post:
      summary: Subscribe to a feed, a site, a sitemap or a catalogue, and wait for its first fetch
      requestBody: &feedChange {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/FeedChange"}}}}
      responses:
        "201": {description: Subscribed, content: {application/json: {schema: {type: object, properties: {feed_id: *id}}}}}
        default: *failure
  /v1/feeds/counters:
    get:
      summary: How many entries are read and unread, by feed id
      responses:
        "200":
          description: The counts that are not zero
          content: {application/json: {schema: {type: object, properties: {reads: &counts {type: object, additionalProperties: &number {type: integer}}, unreads: *counts}}}}
        default: *failure
  /v1/feeds/refresh:
    put: {summary: "Ask for all your feeds to be fetched, without waiting", responses: *done}
  /v1/feeds/{feed}:
    parameters: [*feed]
    get:
      summary: One feed
      responses: {"200": {$ref: "#/components/responses/Feed"}, default: *failure}
    put:
      summary: Change a feed
      requestBody: *feedChange
      responses: {"201": {$ref: "#/components/responses/Feed"}, default: *failure}
    delete: {summary: Unsubscribe, responses: *done}
  /v1/feeds/{feed}/refresh:
    parameters: [*feed]
    put: {summary: Fetch a feed and wait for it, responses: *done}
  /v1/feeds/{feed}/mark-all-as-read:
    parameters: [*feed]
    put: {summary: Mark a feed's entries read, responses: *done}
  /v1/feeds/{feed}/icon:
    parameters: [*feed]
    get:
      summary: A feed's icon
      responses: &icon
        "200": {description: The icon, content: {application/json: {schema: {$ref: "#/components/schemas/Icon"}}}}
        default: *failure
  /v1/icons/{icon}:
    parameters: [{name: icon, in: path, required: true, schema: *id}]
    get: {summary: The icon of one of your feeds, responses: *icon}
  /v1/discover:
    post:
      summary: What a site publishes, best first
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Discovery"}}}}
      responses:
        "200": {description: At least one, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Offer"}}}}}
        default: *failure
  /v1/import:
    post:
      summary: Subscribe to the feeds of an OPML or OCS list
      requestBody: {required: true, content: &xml {text/xml: {schema: *text}}}
      responses:
        "201": {description: What became of them, content: {application/json: {schema: {$ref: "#/components/schemas/ImportReport"}}}}
        default: *failure
  /v1/export:
    get:
      summary: Your feeds as OPML
      responses: {"200": {description: The list, content: *xml}, default: *failure}

  /v1/integrations/status:
    get:
      summary: Always false
      responses:
        "200": {description: The status, content: {application/json: {schema: {type: object, properties: {has_integrations: *flag}}}}}
        default: *failure
  /v1/version:
    get:
      summary: The versions of the API and of Sheaf
      responses:
        "200": {description: The build, content: {application/json: {schema: {$ref: "#/components/schemas/Build"}}}}
        default: *failure

components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Auth-Token}
    bearer: {type: http, scheme: bearer}
    password: {type: http, scheme: basic}

  responses:
    Failure:
      description: "400 invalid or already there, 401, 403, 404, 413 too large, 429 too many wrong passwords, 500 (also a source that cannot be read), 503"
      content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}
    User: {description: The account, content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
    Category: {description: The folder, content: {application/json: {schema: {$ref: "#/components/schemas/Category"}}}}
    Feed: {description: The feed, content: {application/json: {schema: {$ref: "#/components/schemas/Feed"}}}}
    Feeds: {description: The feeds, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Feed"}}}}}
    Entry: {description: The entry, content: {application/json: {schema: {$ref: "#/components/schemas/Entry"}}}}

  schemas:
    Failure: {type: object, properties: {error_message: *text}}
    User:
      type: object
      properties:
        id: *id
        username: *text
        is_admin: *flag
        timezone: *text
        last_login_at: &timeOrNull {type: [string, "null"], format: date-time}
        theme: &fixed {type: string, description: A constant}
        language: *fixed
        entry_sorting_order: *fixed
        entry_sorting_direction: *fixed
        entries_per_page: *number
    UserCreation: {type: object, required: [username, password], properties: {username: *text, password: *text, is_admin: *flag}}
    UserChange: {type: object, properties: {username: *text, password: *text, timezone: *text, is_admin: *flag}}
    APIKey:
      type: object
      properties: {id: *id, user_id: *id, token: *text, description: *text, last_used_at: *timeOrNull, created_at: &time {type: string, format: date-time}}
    APIKeyCreation: {type: object, required: [description], properties: {description: *text}}
    Category:
      type: object
      properties:
        id: *id
        title: &path {type: string, description: "The whole path, like News/World"}
        user_id: *id
        hide_globally: *flag
        portal: &portal {type: string, description: "Publishes it at /p/NAME/; an empty name withdraws it"}
        registration: &registration {type: string, enum: ["", form, ping], description: "How sites may ask to join its portal: not at all, by its form, or by a ping too"}
        feed_count: *number
        total_unread: *number
    CategoryChange:
      type: object
      properties:
        title: *path
        hide_globally: *flag
        portal: *portal
        registration: *registration
    Applicant:
      type: object
      properties:
        id: *id
        feed_url: *text
        site_url: *text
        title: *text
        errors: {type: integer, description: What the validator found when it last asked}
        warnings: *number
        created_at: *time
    Feed:
      type: object
      properties:
        id: *id
        user_id: *id
        feed_url: *text
        site_url: *text
        title: *text
        description: *text
        language: *text
        checked_at: *time
        next_check_at: *time
        parsing_error_message: *text
        parsing_error_count: *number
        user_agent: *text
        cookie: &secret {type: string, description: Empty inside an entry}
        username: *secret
        password: *secret
        disabled: *flag
        hide_globally: *flag
        crawler: &crawler {type: boolean, description: Replaces each entry's content with the article at its link}
        scraper_rules: &selector {type: string, description: CSS for where a page's article is}
        archive: &archive {type: boolean, description: Also gathers the entries that have left the feed}
        category: {$ref: "#/components/schemas/Category"}
        icon: {type: [object, "null"], properties: {feed_id: *id, icon_id: *id, external_icon_id: {type: string, description: "The image is at /feed-icon/ and this, with no sign-in"}}}
        etag_header: &empty {type: string, maxLength: 0}
        last_modified_header: *empty
        rewrite_rules: *empty
        blocklist_rules: *empty
        keeplist_rules: *empty
        ignore_http_cache: &never {type: boolean, const: false}
        fetch_via_proxy: *never
    FeedChange:
      type: object
      description: To subscribe, feed_url is required.
      properties:
        feed_url: *text
        site_url: *text
        title: *text
        description: *text
        category_id: *id
        disabled: *flag
        hide_globally: *flag
        crawler: *crawler
        scraper_rules: *selector
        archive: *archive
        user_agent: *text
        cookie: *text
        username: *text
        password: *text
        rewrite_rules: *empty
        urlrewrite_rules: *empty
        blocklist_rules: *empty
        keeplist_rules: *empty
        block_filter_entry_rules: *empty
        keep_filter_entry_rules: *empty
        proxy_url: *empty
    Icon: {type: object, properties: {id: *id, mime_type: *text, data: {type: string, description: A data URL without its scheme}}}
    Discovery: {type: object, required: [url], properties: {url: *text, user_agent: *text, cookie: *text, username: *text, password: *text}}
    Offer: {type: object, properties: {url: *text, title: *text, type: {type: string, enum: [feed, sitemap, scrutari, list]}}}
    ImportReport: {type: object, properties: {message: *text, added: *number, existing: *number, refused: *texts}}
    Entry:
      type: object
      properties:
        id: *id
        user_id: *id
        feed_id: *id
        status: *status
        hash: *text
        title: *text
        url: *text
        comments_url: *text
        language: *text
        published_at: {type: string, format: date-time, description: The earlier of its date and when it was first seen}
        created_at: *time
        changed_at: *time
        content: &html {type: string, description: Sanitized HTML}
        author: *text
        share_code: *empty
        starred: *flag
        reading_time: &minutes {type: integer, description: Minutes}
        enclosures: {type: array, items: {$ref: "#/components/schemas/Enclosure"}}
        feed: {$ref: "#/components/schemas/Feed"}
        tags: *texts
    EntryPage: {type: object, properties: {total: *number, entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}}}
    EntryIDPage: {type: object, properties: {total: *number, entry_ids: &ids {type: array, items: *id}}}
    EntryChange: {type: object, properties: {title: *text, content: *text}}
    EntryImport:
      type: object
      required: [url]
      properties:
        {url: *text, title: *text, content: *text, author: *text, comments_url: *text, published_at: *seconds, status: *status, starred: *flag,
         tags: *texts, external_id: *text}
    Marking: {type: object, required: [entry_ids], properties: {entry_ids: *ids, status: *status, starred: *flag}}
    Article: {type: object, properties: {content: *html, reading_time: *minutes}}
    Enclosure:
      type: object
      properties: {id: *id, user_id: *id, entry_id: *id, url: *text, mime_type: *text, size: *id, media_progression: &played {type: integer, minimum: 0, description: Seconds}}
    Playback: {type: object, properties: {media_progression: *played}}
    Build:
      type: object
      properties:
        {version: {type: string, description: The Miniflux release whose API this is}, sheaf_version: *text, commit: *text, build_date: *text,
         go_version: *text, compiler: *text, arch: *text, os: *text}
