SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA released_store;
CREATE TYPE released_store.job_state AS ENUM (
    'created',
    'retry',
    'active',
    'completed',
    'cancelled',
    'failed'
);
CREATE FUNCTION released_store.create_queue(queue_name text, options jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $_$
    DECLARE
      tablename varchar := CASE WHEN options->>'partition' = 'true'
                            THEN 'j' || encode(sha224(queue_name::bytea), 'hex')
                            ELSE 'job_common'
                            END;
      queue_created_on timestamptz;
    BEGIN
      WITH q as (
        INSERT INTO "released_store".queue (
          name,
          policy,
          retry_limit,
          retry_delay,
          retry_backoff,
          retry_delay_max,
          expire_seconds,
          retention_seconds,
          deletion_seconds,
          warning_queued,
          dead_letter,
          partition,
          table_name,
          heartbeat_seconds,
          notify,
          created_on,
          updated_on
        )
        VALUES (
          queue_name,
          options->>'policy',
          COALESCE((options->>'retryLimit')::int, 2),
          COALESCE((options->>'retryDelay')::int, 0),
          COALESCE((options->>'retryBackoff')::bool, false),
          (options->>'retryDelayMax')::int,
          COALESCE((options->>'expireInSeconds')::int, 900),
          COALESCE((options->>'retentionSeconds')::int, 1209600),
          COALESCE((options->>'deleteAfterSeconds')::int, 604800),
          COALESCE((options->>'warningQueueSize')::int, 0),
          options->>'deadLetter',
          COALESCE((options->>'partition')::bool, false),
          tablename,
          (options->>'heartbeatSeconds')::int,
          COALESCE((options->>'notify')::bool, false),
          "released_store".job_now(),
          "released_store".job_now()
        )
        ON CONFLICT DO NOTHING
        RETURNING created_on
      )
      SELECT created_on into queue_created_on from q;
      IF queue_created_on IS NULL OR options->>'partition' IS DISTINCT FROM 'true' THEN
        RETURN;
      END IF;
      EXECUTE format('CREATE TABLE "released_store".%I (LIKE "released_store".job INCLUDING DEFAULTS)', tablename);
      EXECUTE "released_store".job_table_format($cmd$ALTER TABLE "released_store".job ADD PRIMARY KEY (name, id)$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$ALTER TABLE "released_store".job ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES "released_store".queue (name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$ALTER TABLE "released_store".job ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES "released_store".queue (name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i11 ON "released_store".job (name, priority DESC, created_on, start_after) WHERE state < 'active' AND NOT blocked$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE UNIQUE INDEX job_i4 ON "released_store".job (name, singleton_on, COALESCE(singleton_key, '')) WHERE state <> 'cancelled' AND singleton_on IS NOT NULL$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i7 ON "released_store".job (name, group_id) WHERE state = 'active' AND group_id IS NOT NULL$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i9 ON "released_store".job (name, id) WHERE blocking AND state = 'completed'$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i12 ON "released_store".job (source_root_id) WHERE source_root_id IS NOT NULL$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE UNIQUE INDEX job_i13 ON "released_store".job (name, singleton_key) WHERE state = 'created' AND upsert_by_key$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i14 ON "released_store".job (name, state, blocked, start_after) WHERE state IN ('created', 'retry', 'active', 'failed')$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i15 ON "released_store".job (name, created_on)$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i16 ON "released_store".job (name, completed_on) WHERE completed_on IS NOT NULL$cmd$, tablename);
      EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i17 ON "released_store".job (name, singleton_key, created_on) WHERE state < 'active' AND singleton_key IS NOT NULL$cmd$, tablename);
      IF options->>'policy' = 'short' THEN
        EXECUTE "released_store".job_table_format($cmd$CREATE UNIQUE INDEX job_i1 ON "released_store".job (name, COALESCE(singleton_key, '')) WHERE state = 'created' AND policy = 'short'$cmd$, tablename);
      ELSIF options->>'policy' = 'singleton' THEN
        EXECUTE "released_store".job_table_format($cmd$CREATE UNIQUE INDEX job_i2 ON "released_store".job (name, COALESCE(singleton_key, '')) WHERE state = 'active' AND policy = 'singleton'$cmd$, tablename);
      ELSIF options->>'policy' = 'stately' THEN
        EXECUTE "released_store".job_table_format($cmd$CREATE UNIQUE INDEX job_i3 ON "released_store".job (name, state, COALESCE(singleton_key, '')) WHERE state <= 'active' AND policy = 'stately'$cmd$, tablename);
      ELSIF options->>'policy' = 'exclusive' THEN
        EXECUTE "released_store".job_table_format($cmd$CREATE UNIQUE INDEX job_i6 ON "released_store".job (name, COALESCE(singleton_key, '')) WHERE state <= 'active' AND policy = 'exclusive'$cmd$, tablename);
      ELSIF options->>'policy' = 'key_strict_fifo' THEN
        EXECUTE "released_store".job_table_format($cmd$CREATE UNIQUE INDEX job_i8 ON "released_store".job (name, singleton_key) WHERE state IN ('active', 'retry', 'failed') AND policy = 'key_strict_fifo'$cmd$, tablename);
        EXECUTE "released_store".job_table_format($cmd$CREATE INDEX job_i10 ON "released_store".job (name, singleton_key, state DESC, created_on, id) INCLUDE (start_after) WHERE state < 'active' AND NOT blocked AND policy = 'key_strict_fifo'$cmd$, tablename);
        EXECUTE "released_store".job_table_format($cmd$ALTER TABLE "released_store".job ADD CONSTRAINT job_key_strict_fifo_singleton_key_check CHECK (NOT (policy = 'key_strict_fifo' AND singleton_key IS NULL))$cmd$, tablename);
      END IF;
      EXECUTE format('ALTER TABLE "released_store".%I ADD CONSTRAINT cjc CHECK (name=%L)', tablename, queue_name);
      EXECUTE format('ALTER TABLE "released_store".job ATTACH PARTITION "released_store".%I FOR VALUES IN (%L)', tablename, queue_name);
    END;
    $_$;
CREATE FUNCTION released_store.delete_queue(queue_name text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
      v_table varchar;
      v_partition bool;
    BEGIN
      
      SELECT table_name, partition
      FROM "released_store".queue
      WHERE name = queue_name
      INTO v_table, v_partition;
      IF v_partition THEN
        EXECUTE format('DROP TABLE IF EXISTS "released_store".%I', v_table);
      ELSE
        EXECUTE format('DELETE FROM "released_store".%I WHERE name = %L', v_table, queue_name);
      END IF;
    
      DELETE FROM "released_store".queue WHERE name = queue_name;
    END;
    $$;
CREATE FUNCTION released_store.job_now() RETURNS timestamp with time zone
    LANGUAGE sql STABLE
    AS $$
      SELECT pg_catalog.now();
    $$;
CREATE FUNCTION released_store.job_table_format(command text, table_name text) RETURNS text
    LANGUAGE sql IMMUTABLE
    AS $_$
      SELECT format(
        regexp_replace(
          regexp_replace(command, '\.job\y', '.%1$I', 'g'),
          '\yjob_i(\d+)', '%1$s_i\1', 'g'
        ),
        table_name
      );
    $_$;
CREATE FUNCTION released_store.job_table_run(command text, tbl_name text DEFAULT NULL::text, queue_name text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
      tbl RECORD;
    BEGIN
      IF queue_name IS NOT NULL THEN
        SELECT table_name INTO tbl_name FROM "released_store".queue WHERE name = queue_name;
      END IF;
      IF tbl_name IS NOT NULL THEN
        EXECUTE "released_store".job_table_format(command, tbl_name);
        RETURN;
      END IF;
      EXECUTE "released_store".job_table_format(command, 'job_common');
      FOR tbl IN SELECT table_name FROM "released_store".queue WHERE partition = true
      LOOP
        EXECUTE "released_store".job_table_format(command, tbl.table_name);
      END LOOP;
    END;
    $$;
CREATE FUNCTION released_store.job_table_run_async(command_name text, version integer, command text, tbl_name text DEFAULT NULL::text, queue_name text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    BEGIN
      IF queue_name IS NOT NULL THEN
        SELECT table_name INTO tbl_name FROM "released_store".queue WHERE name = queue_name;
      END IF;
      IF tbl_name IS NOT NULL THEN
        INSERT INTO "released_store".bam (name, version, status, queue, table_name, command)
        VALUES (
          command_name,
          version,
          'pending',
          queue_name,
          tbl_name,
          "released_store".job_table_format(command, tbl_name)
        );
        RETURN;
      END IF;
      INSERT INTO "released_store".bam (name, version, status, queue, table_name, command)
      SELECT
        command_name,
        version,
        'pending',
        NULL,
        'job_common',
        "released_store".job_table_format(command, 'job_common')
      UNION ALL
      SELECT
        command_name,
        version,
        'pending',
        queue.name,
        queue.table_name,
        "released_store".job_table_format(command, queue.table_name)
      FROM "released_store".queue
      WHERE partition = true;
    END;
    $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE released_store.alerts (
    id bigint NOT NULL,
    listener text NOT NULL,
    operation bigint,
    state text NOT NULL
);
CREATE SEQUENCE released_store.arrival_times
    START WITH 0
    INCREMENT BY 1
    MINVALUE 0
    NO MAXVALUE
    CACHE 1;
CREATE TABLE released_store.attempts (
    operation bigint NOT NULL,
    number bigint NOT NULL,
    "startedAt" bigint NOT NULL,
    "endedAt" bigint NOT NULL,
    outcome text NOT NULL,
    snapshot bigint,
    detail text,
    output text
);
CREATE TABLE released_store.bam (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    version integer NOT NULL,
    status text DEFAULT 'pending'::text NOT NULL,
    queue text,
    table_name text NOT NULL,
    command text NOT NULL,
    error text,
    created_on timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone
);
CREATE TABLE released_store.bodies (
    id bigint NOT NULL,
    record text NOT NULL
);
CREATE TABLE released_store.bulks (
    id bigint NOT NULL,
    state text NOT NULL,
    routes text
);
CREATE TABLE released_store.cases (
    id bigint NOT NULL,
    operation bigint NOT NULL,
    route text NOT NULL,
    key text,
    status text NOT NULL,
    code text NOT NULL,
    "causeGroup" text NOT NULL,
    detail text NOT NULL,
    previous bigint,
    next bigint,
    "reprocessedAs" bigint,
    "createdAt" bigint NOT NULL,
    "updatedAt" bigint NOT NULL,
    "searchValues" text,
    owner text
);
CREATE TABLE released_store.deliveries (
    id text NOT NULL,
    operation bigint NOT NULL,
    part text
);
CREATE TABLE released_store.drafts (
    id text NOT NULL,
    state text NOT NULL
);
CREATE TABLE released_store.erasures (
    id bigint NOT NULL,
    routes text,
    state text NOT NULL
);
CREATE TABLE released_store.increments (
    id text NOT NULL,
    waiting bigint NOT NULL,
    "lastId" bigint NOT NULL,
    clock bigint NOT NULL,
    "seenAt" bigint NOT NULL
);
CREATE TABLE released_store.instance (
    id uuid NOT NULL,
    name text,
    host text NOT NULL,
    pid integer NOT NULL,
    version text NOT NULL,
    node_version text NOT NULL,
    application_name text,
    heartbeat_seconds integer NOT NULL,
    supervise boolean NOT NULL,
    schedule boolean NOT NULL,
    migrate boolean NOT NULL,
    persist_queue_stats boolean NOT NULL,
    persist_warnings boolean NOT NULL,
    pool_max integer,
    pool_total integer,
    pool_idle integer,
    pool_waiting integer,
    workers jsonb DEFAULT '[]'::jsonb NOT NULL,
    metrics jsonb,
    config jsonb DEFAULT '{}'::jsonb NOT NULL,
    crash_restarts integer DEFAULT 0 NOT NULL,
    crash_restarts_since timestamp with time zone,
    started_on timestamp with time zone DEFAULT now() NOT NULL,
    heartbeat_on timestamp with time zone DEFAULT now() NOT NULL,
    stopped_on timestamp with time zone
);
CREATE TABLE released_store.job (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state released_store.job_state DEFAULT 'created'::released_store.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    retry_delay_max integer,
    expire_seconds integer DEFAULT 900 NOT NULL,
    deletion_seconds integer DEFAULT 604800 NOT NULL,
    singleton_key text,
    singleton_on timestamp without time zone,
    group_id text,
    group_tier text,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '336:00:00'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    heartbeat_on timestamp with time zone,
    heartbeat_seconds integer,
    blocked boolean DEFAULT false NOT NULL,
    blocking boolean DEFAULT false NOT NULL,
    pending_dependencies integer DEFAULT 0 NOT NULL,
    source_name text,
    source_id uuid,
    source_created_on timestamp with time zone,
    source_retry_count integer,
    source_output jsonb,
    source_root_id uuid,
    trace_context jsonb,
    upsert_by_key boolean
)
PARTITION BY LIST (name);
CREATE TABLE released_store.job_common (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    priority integer DEFAULT 0 NOT NULL,
    data jsonb,
    state released_store.job_state DEFAULT 'created'::released_store.job_state NOT NULL,
    retry_limit integer DEFAULT 2 NOT NULL,
    retry_count integer DEFAULT 0 NOT NULL,
    retry_delay integer DEFAULT 0 NOT NULL,
    retry_backoff boolean DEFAULT false NOT NULL,
    retry_delay_max integer,
    expire_seconds integer DEFAULT 900 NOT NULL,
    deletion_seconds integer DEFAULT 604800 NOT NULL,
    singleton_key text,
    singleton_on timestamp without time zone,
    group_id text,
    group_tier text,
    start_after timestamp with time zone DEFAULT now() NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    started_on timestamp with time zone,
    completed_on timestamp with time zone,
    keep_until timestamp with time zone DEFAULT (now() + '336:00:00'::interval) NOT NULL,
    output jsonb,
    dead_letter text,
    policy text,
    heartbeat_on timestamp with time zone,
    heartbeat_seconds integer,
    blocked boolean DEFAULT false NOT NULL,
    blocking boolean DEFAULT false NOT NULL,
    pending_dependencies integer DEFAULT 0 NOT NULL,
    source_name text,
    source_id uuid,
    source_created_on timestamp with time zone,
    source_retry_count integer,
    source_output jsonb,
    source_root_id uuid,
    trace_context jsonb,
    upsert_by_key boolean,
    CONSTRAINT job_key_strict_fifo_singleton_key_check CHECK ((NOT ((policy = 'key_strict_fifo'::text) AND (singleton_key IS NULL))))
);
CREATE TABLE released_store.job_dependency (
    child_name text NOT NULL,
    child_id uuid NOT NULL,
    parent_name text NOT NULL,
    parent_id uuid NOT NULL
);
CREATE TABLE released_store.lanes (
    id text NOT NULL,
    size bigint NOT NULL,
    "firstDue" bigint,
    "lastDelayed" bigint NOT NULL,
    origin bigint NOT NULL,
    "nextRank" bigint NOT NULL
);
CREATE TABLE released_store.leftovers (
    id bigint NOT NULL,
    "waitsFor" bigint,
    "endedAt" bigint
);
CREATE TABLE released_store.lines (
    id text NOT NULL,
    head bigint,
    tail bigint,
    "sentAge" bigint,
    "sentVersion" text,
    "lastInserted" bigint
);
CREATE TABLE released_store.migrations (
    number integer NOT NULL,
    "appliedAt" bigint
);
CREATE SEQUENCE released_store.operation_ids
    START WITH 0
    INCREMENT BY 1
    MINVALUE 0
    NO MAXVALUE
    CACHE 1;
CREATE TABLE released_store.operations (
    id bigint NOT NULL,
    route text NOT NULL,
    status text NOT NULL,
    reason text,
    key text,
    run bigint,
    parent bigint,
    origin bigint,
    rule text,
    "ruleName" text,
    output text,
    body bigint NOT NULL,
    "caseId" bigint,
    "idempotencyKey" text NOT NULL,
    attempts bigint NOT NULL,
    failures bigint NOT NULL,
    crashes bigint NOT NULL,
    manual bigint NOT NULL,
    awaited bigint NOT NULL,
    "inLine" bigint NOT NULL,
    "nextInLine" bigint,
    lane text,
    "dueAt" bigint,
    snapshot bigint,
    "createdAt" bigint NOT NULL,
    "updatedAt" bigint NOT NULL,
    age bigint,
    version text,
    listed bigint DEFAULT 1 NOT NULL,
    detail text,
    "searchValues" text
);
CREATE TABLE released_store.queue (
    name text NOT NULL,
    policy text NOT NULL,
    retry_limit integer NOT NULL,
    retry_delay integer NOT NULL,
    retry_backoff boolean NOT NULL,
    retry_delay_max integer,
    expire_seconds integer NOT NULL,
    retention_seconds integer NOT NULL,
    deletion_seconds integer NOT NULL,
    dead_letter text,
    partition boolean NOT NULL,
    table_name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    blocked_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    warning_queued integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    retained_count integer,
    retained_on timestamp with time zone,
    created_delta integer DEFAULT 0 NOT NULL,
    completed_delta integer DEFAULT 0 NOT NULL,
    failed_delta integer DEFAULT 0 NOT NULL,
    delta_on timestamp with time zone,
    delta_seconds integer,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    ready_history integer[] DEFAULT '{}'::integer[] NOT NULL,
    heartbeat_seconds integer,
    notify boolean DEFAULT false NOT NULL,
    paused_on timestamp with time zone,
    singletons_active text[],
    monitor_claim_on timestamp with time zone,
    monitor_on timestamp with time zone,
    maintain_on timestamp with time zone,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT queue_check CHECK ((dead_letter IS DISTINCT FROM name))
);
CREATE TABLE released_store.queue_stats (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
)
PARTITION BY RANGE (captured_on);
CREATE TABLE released_store.queue_stats_20270102 (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE released_store.queue_stats_20270103 (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    name text NOT NULL,
    deferred_count integer DEFAULT 0 NOT NULL,
    queued_count integer DEFAULT 0 NOT NULL,
    ready_count integer DEFAULT 0 NOT NULL,
    active_count integer DEFAULT 0 NOT NULL,
    failed_count integer DEFAULT 0 NOT NULL,
    total_count integer DEFAULT 0 NOT NULL,
    created_delta integer,
    completed_delta integer,
    failed_delta integer,
    delta_seconds integer,
    delta_on timestamp with time zone,
    wait_bins integer[],
    run_bins integer[],
    ready_oldest_seconds integer,
    captured_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE released_store.routes (
    id text NOT NULL,
    state text NOT NULL
);
CREATE TABLE released_store.runs (
    id bigint NOT NULL,
    route text NOT NULL,
    status text NOT NULL,
    state text NOT NULL
);
CREATE TABLE released_store.schedule (
    name text NOT NULL,
    key text DEFAULT ''::text NOT NULL,
    kind text DEFAULT 'cron'::text NOT NULL,
    cron text NOT NULL,
    timezone text DEFAULT 'UTC'::text,
    data jsonb,
    options jsonb,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL,
    last_job_id uuid,
    sent_on timestamp with time zone,
    CONSTRAINT schedule_kind_check CHECK ((kind = ANY (ARRAY['cron'::text, 'rrule'::text])))
);
CREATE TABLE released_store."searchTerms" (
    term text NOT NULL,
    operation bigint NOT NULL
);
CREATE TABLE released_store.selections (
    id bigint NOT NULL,
    state text NOT NULL
);
CREATE TABLE released_store.signals (
    id text NOT NULL,
    "createdAt" bigint NOT NULL,
    payload text NOT NULL,
    deliveries text NOT NULL
);
CREATE TABLE released_store.snapshots (
    id bigint NOT NULL,
    digest text NOT NULL,
    "usedAt" bigint NOT NULL,
    state text NOT NULL,
    nodes text NOT NULL
);
CREATE TABLE released_store."sourceKeys" (
    id text NOT NULL,
    route text NOT NULL,
    state text NOT NULL,
    source bigint NOT NULL,
    since bigint NOT NULL,
    "seenIn" bigint NOT NULL,
    request bigint NOT NULL,
    digest text,
    operation bigint,
    "alsoIn" bigint
);
CREATE TABLE released_store.subscription (
    event text NOT NULL,
    name text NOT NULL,
    created_on timestamp with time zone DEFAULT now() NOT NULL,
    updated_on timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE released_store.tallies (
    minute bigint NOT NULL,
    route text NOT NULL,
    status text NOT NULL,
    count bigint NOT NULL,
    listed bigint DEFAULT 0 NOT NULL
);
CREATE TABLE released_store.tickets (
    route text NOT NULL,
    lane text NOT NULL,
    "dueAt" bigint NOT NULL,
    operation bigint NOT NULL
);
CREATE TABLE released_store.totals (
    id bigint NOT NULL,
    state text NOT NULL
);
CREATE TABLE released_store.version (
    version integer NOT NULL,
    cron_on timestamp with time zone,
    bam_on timestamp with time zone,
    flow_on timestamp with time zone,
    reindex_on timestamp with time zone,
    monitor_backoff_on timestamp with time zone
);
CREATE TABLE released_store.waits (
    id bigint NOT NULL,
    signal text,
    "dueAt" bigint
);
CREATE TABLE released_store.warning (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    type text NOT NULL,
    message text NOT NULL,
    data jsonb,
    created_on timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE ONLY released_store.job ATTACH PARTITION released_store.job_common DEFAULT;
ALTER TABLE ONLY released_store.queue_stats ATTACH PARTITION released_store.queue_stats_20270102 FOR VALUES FROM ('2027-01-02 00:00:00+00') TO ('2027-01-03 00:00:00+00');
ALTER TABLE ONLY released_store.queue_stats ATTACH PARTITION released_store.queue_stats_20270103 FOR VALUES FROM ('2027-01-03 00:00:00+00') TO ('2027-01-04 00:00:00+00');
INSERT INTO released_store.attempts VALUES (1, 1, 1798861822050, 1798861822128, 'clarify', 1, '{"problem":{"code":"target-refused","class":"target","params":{"status":422}},"node":{"id":"ordered-write","type":"http request","name":"ordered-write"},"reply":{"status":422,"text":""},"calls":[{"node":{"id":"ordered-write","type":"http request","name":"ordered-write"},"status":422,"duration":51,"reply":null,"outcome":"failed"}],"path":["ordered","ordered-mark","ordered-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (7, 1, 1798861822647, 1798861822662, 'completed', 1, '{"calls":[{"node":{"id":"versioned-write","type":"http request","name":"versioned-write"},"status":200,"duration":6,"reply":"{\"key\":\"ABCDEF22-12AB-4CDE-8FAB-0123456789AB\",\"record\":{\"id\":\"ABCDEF22-12AB-4CDE-8FAB-0123456789AB\",\"version\":5}}","outcome":"succeeded"}],"path":["versioned","versioned-mark","versioned-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (8, 1, 1798861822662, 1798861822673, 'completed', 1, '{"calls":[{"node":{"id":"versioned-write","type":"http request","name":"versioned-write"},"status":200,"duration":3,"reply":"{\"key\":\"ABCDEF23-12AB-4CDE-8FAB-0123456789AB\",\"record\":{\"id\":\"ABCDEF23-12AB-4CDE-8FAB-0123456789AB\",\"version\":10}}","outcome":"succeeded"}],"path":["versioned","versioned-mark","versioned-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (9, 1, 1798861822673, 1798861822684, 'completed', 1, '{"calls":[{"node":{"id":"versioned-write","type":"http request","name":"versioned-write"},"status":200,"duration":2,"reply":"{\"key\":\"abcdef23-12ab-4cde-8fab-0123456789ab\",\"record\":{\"id\":\"abcdef23-12ab-4cde-8fab-0123456789ab\",\"version\":8}}","outcome":"succeeded"}],"path":["versioned","versioned-mark","versioned-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (10, 1, 1798861822704, 1798861822716, 'completed', 1, '{"calls":[{"node":{"id":"delivered-write","type":"http request","name":"delivered-write"},"status":200,"duration":5,"reply":"{\"key\":\"ABCDEF24-12AB-4CDE-8FAB-0123456789AB\",\"record\":{\"id\":\"ABCDEF24-12AB-4CDE-8FAB-0123456789AB\"}}","outcome":"succeeded"}],"path":["delivered","delivered-mark","delivered-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (11, 1, 1798861822716, 1798861822731, 'completed', 1, '{"calls":[{"node":{"id":"listed-write","type":"http request","name":"listed-write"},"status":200,"duration":4,"reply":"{\"key\":\"L-1\",\"record\":{\"id\":\"L-1\"}}","outcome":"succeeded"}],"path":["listed","listed-mark","listed-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (12, 1, 1798861822716, 1798861822731, 'completed', 1, '{"calls":[{"node":{"id":"listed-write","type":"http request","name":"listed-write"},"status":200,"duration":5,"reply":"{\"key\":\"L-2\",\"record\":{\"id\":\"L-2\"}}","outcome":"succeeded"}],"path":["listed","listed-mark","listed-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (13, 1, 1798861822731, 1798861822745, 'completed', 1, '{"calls":[{"node":{"id":"pairs-write","type":"http request","name":"pairs-write"},"status":200,"duration":3,"reply":"{\"key\":\"ABCDEF27-12AB-4CDE-8FAB-0123456789AB / KIEL\",\"record\":{\"id\":\"ABCDEF27-12AB-4CDE-8FAB-0123456789AB\",\"store\":\"KIEL\"}}","outcome":"succeeded"}],"path":["pairs","pairs-mark","pairs-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (14, 1, 1798861822774, 1798861822785, 'clarify', 1, '{"problem":{"code":"target-refused","class":"target","params":{"status":422},"because":[{"code":"target-said","class":"target","params":{"text":"Nobody signs in with opensesame-leak-large"}}]},"node":{"id":"leak-large-call","type":"http request","name":"leak-large-call"},"reply":{"status":422,"text":"{\"error\":\"Nobody signs in with opensesame-leak-large\"}"},"calls":[{"node":{"id":"leak-large-call","type":"http request","name":"leak-large-call"},"status":422,"duration":4,"reply":"{\"error\":\"Nobody signs in with opensesame-leak-large\"}","outcome":"failed"}],"path":["leak-large","leak-large-rename","leak-large-call","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (15, 1, 1798861822852, 1798861822862, 'completed', 1, '{"step":{"id":"before-login","name":"before-login","keyUnread":true}}', NULL);
INSERT INTO released_store.attempts VALUES (15, 2, 1798861822862, 1798861822874, 'clarify', 1, '{"problem":{"code":"target-refused","class":"target","params":{"status":422},"because":[{"code":"target-said","class":"target","params":{"text":"Nobody signs in with opensesame-leak-step"}}]},"node":{"id":"leak-step-call","type":"http request","name":"leak-step-call"},"reply":{"status":422,"text":"{\"error\":\"Nobody signs in with opensesame-leak-step\"}"},"calls":[{"node":{"id":"leak-step-call","type":"http request","name":"leak-step-call"},"status":422,"duration":3,"reply":"{\"error\":\"Nobody signs in with opensesame-leak-step\"}","outcome":"failed"}],"path":["before-login","leak-step-call","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (16, 1, 1798861822945, 1798861822970, 'completed', 1, '{"calls":[{"node":{"id":"single-write","type":"http request","name":"single-write"},"status":200,"duration":4,"reply":"{\"key\":\"C1\",\"record\":{\"id\":\"C1\",\"changed\":\"2026-03-01T00:00:00.000Z\"}}","outcome":"succeeded"}],"path":["single","single-mark","single-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (17, 1, 1798861822945, 1798861822970, 'completed', 1, '{"calls":[{"node":{"id":"single-write","type":"http request","name":"single-write"},"status":200,"duration":3,"reply":"{\"key\":\"C2\",\"record\":{\"id\":\"C2\",\"changed\":\"2026-03-02T00:00:00.000Z\"}}","outcome":"succeeded"}],"path":["single","single-mark","single-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (18, 1, 1798861822945, 1798861822970, 'completed', 1, '{"calls":[{"node":{"id":"single-write","type":"http request","name":"single-write"},"status":200,"duration":4,"reply":"{\"key\":\"C3\",\"record\":{\"id\":\"C3\",\"changed\":\"2026-03-03T00:00:00.000Z\"}}","outcome":"succeeded"}],"path":["single","single-mark","single-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (22, 1, 1798861823051, 1798861823068, 'completed', 1, '{"calls":[{"node":{"id":"shared-write","type":"http request","name":"shared-write"},"status":200,"duration":2,"reply":"{\"key\":\"N10\",\"record\":{\"id\":\"N10\",\"changed\":\"2026-03-10T00:00:00.000Z\"}}","outcome":"succeeded"}],"path":["shared","shared-mark","shared-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (23, 1, 1798861823051, 1798861823068, 'completed', 1, '{"calls":[{"node":{"id":"shared-write","type":"http request","name":"shared-write"},"status":200,"duration":2,"reply":"{\"key\":\"N20\",\"record\":{\"id\":\"N20\",\"changed\":\"2026-03-20T00:00:00.000Z\"}}","outcome":"succeeded"}],"path":["shared","shared-mark","shared-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (24, 1, 1798861823101, 1798861823117, 'completed', 1, '{"calls":[{"node":{"id":"shared-write","type":"http request","name":"shared-write"},"status":200,"duration":3,"reply":"{\"key\":\"S21\",\"record\":{\"id\":\"S21\",\"changed\":\"2026-03-21T00:00:00.000Z\"}}","outcome":"succeeded"}],"path":["shared","shared-mark","shared-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (25, 1, 1798861823164, 1798861823179, 'completed', 1, '{"calls":[{"node":{"id":"guids-write","type":"http request","name":"guids-write"},"status":200,"duration":4,"reply":"{\"key\":\"ABCDEF01-12AB-4CDE-8FAB-0123456789AB\",\"record\":{\"id\":\"ABCDEF01-12AB-4CDE-8FAB-0123456789AB\"}}","outcome":"succeeded"}],"path":["guids","guids-mark","guids-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (26, 1, 1798861823164, 1798861823179, 'completed', 1, '{"calls":[{"node":{"id":"guids-write","type":"http request","name":"guids-write"},"status":200,"duration":3,"reply":"{\"key\":\"ABCDEF02-12AB-4CDE-8FAB-0123456789AB\",\"record\":{\"id\":\"ABCDEF02-12AB-4CDE-8FAB-0123456789AB\"}}","outcome":"succeeded"}],"path":["guids","guids-mark","guids-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (43, 1, 1798861823991, 1798861824017, 'completed', 1, '{"calls":[{"node":{"id":"list-of-three-line","type":"http request","name":"list-of-three-line"},"status":200,"duration":2,"reply":"{\"sku\":\"B\"}","outcome":"succeeded"}],"path":["list-of-three-lines","list-of-three-line","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (27, 1, 1798861823164, 1798861823179, 'completed', 1, '{"calls":[{"node":{"id":"guids-write","type":"http request","name":"guids-write"},"status":200,"duration":3,"reply":"{\"key\":\"ABCDEF03-12AB-4CDE-8FAB-0123456789AB\",\"record\":{\"id\":\"ABCDEF03-12AB-4CDE-8FAB-0123456789AB\"}}","outcome":"succeeded"}],"path":["guids","guids-mark","guids-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (28, 1, 1798861823241, 1798861823255, 'completed', 1, '{"calls":[{"node":{"id":"respelt-write","type":"http request","name":"respelt-write"},"status":200,"duration":4,"reply":"{\"key\":\"ABCDEF10-12AB-4CDE-8FAB-0123456789AB\",\"record\":{\"id\":\"ABCDEF10-12AB-4CDE-8FAB-0123456789AB\"}}","outcome":"succeeded"}],"path":["respelt","respelt-mark","respelt-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (29, 1, 1798861823290, 1798861823303, 'completed', 1, '{"calls":[{"node":{"id":"respelt-write","type":"http request","name":"respelt-write"},"status":200,"duration":3,"reply":"{\"key\":\"abcdef10-12ab-4cde-8fab-0123456789ab\",\"record\":{\"id\":\"abcdef10-12ab-4cde-8fab-0123456789ab\"}}","outcome":"succeeded"}],"path":["respelt","respelt-mark","respelt-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (30, 1, 1798861823303, 1798861823319, 'retry', 1, '{"problem":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"node":{"id":"respelt-write","type":"http request","name":"respelt-write"},"reply":{"status":503,"text":"{\"error\":\"Busy\"}"},"retryAfter":30000,"calls":[{"node":{"id":"respelt-write","type":"http request","name":"respelt-write"},"status":503,"duration":4,"reply":"{\"error\":\"Busy\"}","outcome":"failed"}],"path":["respelt","respelt-mark","respelt-write","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (31, 1, 1798861823394, 1798861823408, 'completed', 1, '{"step":{"id":"callback","name":"callback","wait":{"kind":"signal","signal":"shipped","value":"S-wait","duration":3155760000000}},"calls":[{"node":{"id":"signalled-order","type":"http request","name":"signalled-order"},"status":200,"duration":5,"reply":"{\"id\":\"S-wait\",\"version\":1}","outcome":"succeeded"}],"path":["signalled","signalled-order","callback"]}', NULL);
INSERT INTO released_store.attempts VALUES (32, 1, 1798861823408, 1798861823422, 'completed', 1, '{"step":{"id":"callback","name":"callback","wait":{"kind":"signal","signal":"shipped","value":"ABCDEF30-12AB-4CDE-8FAB-0123456789AB","duration":3155760000000}},"calls":[{"node":{"id":"signalled-order","type":"http request","name":"signalled-order"},"status":200,"duration":3,"reply":"{\"id\":\"ABCDEF30-12AB-4CDE-8FAB-0123456789AB\",\"version\":1}","outcome":"succeeded"}],"path":["signalled","signalled-order","callback"]}', NULL);
INSERT INTO released_store.attempts VALUES (33, 1, 1798861823422, 1798861823429, 'completed', 1, '{"step":{"id":"callback","name":"callback","wait":{"kind":"signal","signal":"shipped","value":"K","duration":3155760000000}},"calls":[{"node":{"id":"signalled-order","type":"http request","name":"signalled-order"},"status":200,"duration":3,"reply":"{\"id\":\"K\",\"version\":1}","outcome":"succeeded"}],"path":["signalled","signalled-order","callback"]}', NULL);
INSERT INTO released_store.attempts VALUES (34, 1, 1798861823429, 1798861823442, 'completed', 1, '{"step":{"id":"callback","name":"callback","wait":{"kind":"signal","signal":"shipped","value":"S-case","duration":3155760000000}},"calls":[{"node":{"id":"signalled-order","type":"http request","name":"signalled-order"},"status":200,"duration":3,"reply":"{\"id\":\"S-case\",\"version\":1}","outcome":"succeeded"}],"path":["signalled","signalled-order","callback"]}', NULL);
INSERT INTO released_store.attempts VALUES (35, 1, 1798861823436, 1798861823448, 'completed', 1, '{"step":{"id":"callback","name":"callback","wait":{"kind":"signal","signal":"shipped","value":"S-retry","duration":3155760000000}},"calls":[{"node":{"id":"signalled-order","type":"http request","name":"signalled-order"},"status":200,"duration":2,"reply":"{\"id\":\"S-retry\",\"version\":1}","outcome":"succeeded"}],"path":["signalled","signalled-order","callback"]}', NULL);
INSERT INTO released_store.attempts VALUES (33, 2, 1798861823487, 1798861823511, 'completed', 1, '{"calls":[{"node":{"id":"signalled-confirm","type":"http request","name":"signalled-confirm"},"status":200,"duration":3,"reply":"{\"id\":\"K\",\"version\":1,\"signal\":{\"id\":\"K\",\"parcel\":\"P-K\"}}","outcome":"succeeded"}],"path":["callback","add-signal","signalled-confirm","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (34, 2, 1798861823499, 1798861823511, 'clarify', 1, '{"problem":{"code":"target-refused","class":"target","params":{"status":422}},"node":{"id":"signalled-confirm","type":"http request","name":"signalled-confirm"},"reply":{"status":422,"text":""},"calls":[{"node":{"id":"signalled-confirm","type":"http request","name":"signalled-confirm"},"status":422,"duration":2,"reply":null,"outcome":"failed"}],"path":["callback","add-signal","signalled-confirm","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (35, 2, 1798861823511, 1798861823524, 'retry', 1, '{"problem":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"node":{"id":"signalled-confirm","type":"http request","name":"signalled-confirm"},"reply":{"status":503,"text":"{\"error\":\"Busy\"}"},"retryAfter":30000,"calls":[{"node":{"id":"signalled-confirm","type":"http request","name":"signalled-confirm"},"status":503,"duration":4,"reply":"{\"error\":\"Busy\"}","outcome":"failed"}],"path":["callback","add-signal","signalled-confirm","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (36, 1, 1798861823569, 1798861823576, 'completed', 1, '{"step":{"id":"short-wait","name":"short-wait","wait":{"kind":"signal","signal":"shipped","value":"I-1","duration":200},"keyUnread":true}}', NULL);
INSERT INTO released_store.attempts VALUES (37, 1, 1798861823832, 1798861823838, 'completed', 1, '{"step":{"id":"approval","name":"approval","wait":{"kind":"approval"},"keyUnread":true}}', NULL);
INSERT INTO released_store.attempts VALUES (38, 1, 1798861823876, 1798861823885, 'completed', 1, '{"step":{"id":"pause","name":"pause","wait":{"kind":"time","duration":30000},"keyUnread":true}}', NULL);
INSERT INTO released_store.attempts VALUES (39, 1, 1798861823925, 1798861823944, 'retry', 1, '{"problem":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"node":{"id":"list-of-one-call","type":"http request","name":"list-of-one-call"},"reply":{"status":503,"text":"{\"error\":\"Busy\"}"},"retryAfter":30000,"calls":[{"node":{"id":"list-of-one-call","type":"http request","name":"list-of-one-call"},"status":503,"duration":4,"reply":"{\"error\":\"Busy\"}","outcome":"failed"}],"path":["list-of-one","list-of-one-maker","list-of-one-call","list-of-one-lines","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (40, 1, 1798861823936, 1798861823953, 'completed', 1, '{"calls":[{"node":{"id":"list-of-one-line","type":"http request","name":"list-of-one-line"},"status":200,"duration":2,"reply":"{\"sku\":\"A\"}","outcome":"succeeded"}],"path":["list-of-one-lines","list-of-one-line","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (41, 1, 1798861823982, 1798861824017, 'retry', 1, '{"problem":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"node":{"id":"list-of-three-call","type":"http request","name":"list-of-three-call"},"reply":{"status":503,"text":"{\"error\":\"Busy\"}"},"retryAfter":30000,"calls":[{"node":{"id":"list-of-three-call","type":"http request","name":"list-of-three-call"},"status":503,"duration":4,"reply":"{\"error\":\"Busy\"}","outcome":"failed"}],"path":["list-of-three","list-of-three-maker","list-of-three-call","list-of-three-lines","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (42, 1, 1798861823991, 1798861824017, 'completed', 1, '{"calls":[{"node":{"id":"list-of-three-line","type":"http request","name":"list-of-three-line"},"status":200,"duration":2,"reply":"{\"sku\":\"A\"}","outcome":"succeeded"}],"path":["list-of-three-lines","list-of-three-line","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (44, 1, 1798861823991, 1798861824017, 'completed', 1, '{"calls":[{"node":{"id":"list-of-three-line","type":"http request","name":"list-of-three-line"},"status":200,"duration":2,"reply":"{\"sku\":\"C\"}","outcome":"succeeded"}],"path":["list-of-three-lines","list-of-three-line","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (45, 1, 1798861824073, 1798861824090, 'retry', 1, '{"problem":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"node":{"id":"same-msg-call","type":"http request","name":"same-msg-call"},"reply":{"status":503,"text":"{\"error\":\"Busy\"}"},"retryAfter":30000,"calls":[{"node":{"id":"same-msg-call","type":"http request","name":"same-msg-call"},"status":503,"duration":3,"reply":"{\"error\":\"Busy\"}","outcome":"failed"}],"path":["same-msg","same-msg-maker","same-msg-call","same-msg-lines","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (46, 1, 1798861824078, 1798861824090, 'completed', 1, '{"calls":[{"node":{"id":"same-msg-line","type":"http request","name":"same-msg-line"},"status":200,"duration":5,"reply":"{\"id\":\"M-1\"}","outcome":"succeeded"}],"path":["same-msg-lines","same-msg-line","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (47, 1, 1798861824136, 1798861824156, 'retry', 1, '{"problem":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"node":{"id":"split-lines-call","type":"http request","name":"split-lines-call"},"reply":{"status":503,"text":"{\"error\":\"Busy\"}"},"retryAfter":30000,"calls":[{"node":{"id":"split-lines-call","type":"http request","name":"split-lines-call"},"status":503,"duration":3,"reply":"{\"error\":\"Busy\"}","outcome":"failed"}],"path":["split-lines","split-lines-maker","split-lines-call","split-lines-lines","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (48, 1, 1798861824144, 1798861824156, 'completed', 1, '{"calls":[{"node":{"id":"split-lines-line","type":"http request","name":"split-lines-line"},"status":200,"duration":4,"reply":"{\"sku\":\"A\"}","outcome":"succeeded"}],"path":["split-lines-lines","split-lines-line","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (49, 1, 1798861824144, 1798861824165, 'completed', 1, '{"calls":[{"node":{"id":"split-lines-line","type":"http request","name":"split-lines-line"},"status":200,"duration":4,"reply":"{\"sku\":\"B\"}","outcome":"succeeded"}],"path":["split-lines-lines","split-lines-line","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (50, 1, 1798861824144, 1798861824165, 'completed', 1, '{"calls":[{"node":{"id":"split-lines-line","type":"http request","name":"split-lines-line"},"status":200,"duration":3,"reply":"{\"sku\":\"C\"}","outcome":"succeeded"}],"path":["split-lines-lines","split-lines-line","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (51, 1, 1798861824199, 1798861824215, 'retry', 1, '{"problem":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"node":{"id":"uuid-child-call","type":"http request","name":"uuid-child-call"},"reply":{"status":503,"text":"{\"error\":\"Busy\"}"},"retryAfter":30000,"calls":[{"node":{"id":"uuid-child-call","type":"http request","name":"uuid-child-call"},"status":503,"duration":4,"reply":"{\"error\":\"Busy\"}","outcome":"failed"}],"path":["uuid-child","uuid-child-maker","uuid-child-call","uuid-child-lines","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (52, 1, 1798861824206, 1798861824223, 'completed', 1, '{"calls":[{"node":{"id":"uuid-child-line","type":"http request","name":"uuid-child-line"},"status":200,"duration":4,"reply":"{\"id\":\"ABCDEF40-12AB-4CDE-8FAB-0123456789AB\"}","outcome":"succeeded"}],"path":["uuid-child-lines","uuid-child-line","end"]}', NULL);
INSERT INTO released_store.attempts VALUES (53, 1, 1798861824255, 1798861824267, 'retry', 1, '{"problem":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"node":{"id":"parts-call","type":"http request","name":"parts-call"},"reply":{"status":503,"text":"{\"error\":\"Busy\"}"},"retryAfter":30000,"calls":[{"node":{"id":"parts-call","type":"http request","name":"parts-call"},"status":200,"duration":4,"reply":"{\"sku\":\"A\"}","outcome":"succeeded"},{"node":{"id":"parts-call","type":"http request","name":"parts-call"},"status":503,"duration":3,"reply":"{\"error\":\"Busy\"}","outcome":"failed"},{"node":{"id":"parts-call","type":"http request","name":"parts-call"},"status":200,"duration":3,"reply":"{\"sku\":\"C\"}","outcome":"succeeded"}],"path":["parts","parts-split","parts-call","end"]}', NULL);
INSERT INTO released_store.bodies VALUES (1, '{"payload":{"id":"ABCDEF21-12AB-4CDE-8FAB-0123456789AB","number":1,"refused":true},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"71"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (2, '{"payload":{"id":"abcdef21-12ab-4cde-8fab-0123456789ab","number":2},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"56"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (3, '{"payload":{"id":"ABCDEF20-12AB-4CDE-8FAB-0123456789AB","number":1},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"56"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (4, '{"payload":{"id":"abcdef20-12ab-4cde-8fab-0123456789ab","number":2},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"56"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (5, '{"payload":{"id":"ABCDEF20-12AB-4CDE-8FAB-0123456789AB","number":3},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"56"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (6, '{"payload":{"id":"abcDEF20-12AB-4CDE-8FAB-0123456789AB","number":4},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"56"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (7, '{"payload":{"id":"ABCDEF22-12AB-4CDE-8FAB-0123456789AB","version":5},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"57"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (8, '{"payload":{"id":"ABCDEF23-12AB-4CDE-8FAB-0123456789AB","version":10},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"58"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (9, '{"payload":{"id":"abcdef23-12ab-4cde-8fab-0123456789ab","version":8},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"57"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (10, '{"payload":{"id":"ABCDEF24-12AB-4CDE-8FAB-0123456789AB"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","x-delivery-id":"ABCDEF25-12AB-4CDE-8FAB-0123456789AB","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"45"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (11, '{"payload":{"id":"L-1"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","x-delivery-id":"ABCDEF26-12AB-4CDE-8FAB-0123456789AB","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"27"},"properties":{},"request":{"params":{},"query":{}},"splitBy":"listed","position":"#0"}');
INSERT INTO released_store.bodies VALUES (12, '{"payload":{"id":"L-2"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","x-delivery-id":"ABCDEF26-12AB-4CDE-8FAB-0123456789AB","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"27"},"properties":{},"request":{"params":{},"query":{}},"splitBy":"listed","position":"#1"}');
INSERT INTO released_store.bodies VALUES (13, '{"payload":{"id":"ABCDEF27-12AB-4CDE-8FAB-0123456789AB","store":"KIEL"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"60"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (14, '{"payload":{"id":"leak-large","password":"opensesame-leak-large","notes":"All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. All is well. "},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"19565"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (15, '{"payload":{"id":"leak-step","password":"opensesame-leak-step"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"52"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (-15, '{"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"52"},"request":{"params":{},"query":{}},"payload":{"id":"leak-step","word":"opensesame-leak-step"},"properties":{}}');
INSERT INTO released_store.bodies VALUES (16, '{"payload":{"id":"C1","changed":"2026-03-01T00:00:00.000Z"},"headers":{},"properties":{},"splitBy":"single"}');
INSERT INTO released_store.bodies VALUES (17, '{"payload":{"id":"C2","changed":"2026-03-02T00:00:00.000Z"},"headers":{},"properties":{},"splitBy":"single"}');
INSERT INTO released_store.bodies VALUES (18, '{"payload":{"id":"C3","changed":"2026-03-03T00:00:00.000Z"},"headers":{},"properties":{},"splitBy":"single"}');
INSERT INTO released_store.bodies VALUES (19, '{"payload":{"id":"C1","changed":"2026-03-01T00:00:00.000Z"},"headers":{},"properties":{},"splitBy":"single"}');
INSERT INTO released_store.bodies VALUES (20, '{"payload":{"id":"C2","changed":"2026-03-02T00:00:00.000Z"},"headers":{},"properties":{},"splitBy":"single"}');
INSERT INTO released_store.bodies VALUES (21, '{"payload":{"id":"C3","changed":"2026-03-03T00:00:00.000Z"},"headers":{},"properties":{},"splitBy":"single"}');
INSERT INTO released_store.bodies VALUES (22, '{"payload":{"id":"N10","changed":"2026-03-10T00:00:00.000Z"},"headers":{},"properties":{},"splitBy":"shared"}');
INSERT INTO released_store.bodies VALUES (23, '{"payload":{"id":"N20","changed":"2026-03-20T00:00:00.000Z"},"headers":{},"properties":{},"splitBy":"shared"}');
INSERT INTO released_store.bodies VALUES (24, '{"payload":{"id":"S21","changed":"2026-03-21T00:00:00.000Z"},"headers":{},"properties":{},"splitBy":"shared"}');
INSERT INTO released_store.bodies VALUES (25, '{"payload":{"id":"ABCDEF01-12AB-4CDE-8FAB-0123456789AB"},"headers":{},"properties":{},"splitBy":"guids"}');
INSERT INTO released_store.bodies VALUES (26, '{"payload":{"id":"ABCDEF02-12AB-4CDE-8FAB-0123456789AB"},"headers":{},"properties":{},"splitBy":"guids"}');
INSERT INTO released_store.bodies VALUES (27, '{"payload":{"id":"ABCDEF03-12AB-4CDE-8FAB-0123456789AB"},"headers":{},"properties":{},"splitBy":"guids"}');
INSERT INTO released_store.bodies VALUES (28, '{"payload":{"id":"ABCDEF10-12AB-4CDE-8FAB-0123456789AB"},"headers":{},"properties":{},"splitBy":"respelt"}');
INSERT INTO released_store.bodies VALUES (29, '{"payload":{"id":"abcdef10-12ab-4cde-8fab-0123456789ab"},"headers":{},"properties":{},"splitBy":"respelt"}');
INSERT INTO released_store.bodies VALUES (30, '{"payload":{"key":"ABCDEF10-12AB-4CDE-8FAB-0123456789AB","deleted":true},"headers":{},"properties":{},"deleted":"ABCDEF10-12AB-4CDE-8FAB-0123456789AB"}');
INSERT INTO released_store.bodies VALUES (31, '{"payload":{"id":"S-wait","version":1},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"27"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (32, '{"payload":{"id":"ABCDEF30-12AB-4CDE-8FAB-0123456789AB","version":1},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"57"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (-31, '{"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"27"},"request":{"params":{},"query":{}},"payload":{"id":"S-wait","version":1},"properties":{"statusCode":200}}');
INSERT INTO released_store.bodies VALUES (33, '{"payload":{"id":"K","version":1},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"22"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (-32, '{"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"57"},"request":{"params":{},"query":{}},"payload":{"id":"ABCDEF30-12AB-4CDE-8FAB-0123456789AB","version":1},"properties":{"statusCode":200}}');
INSERT INTO released_store.bodies VALUES (34, '{"payload":{"id":"S-case","version":1},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"27"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (35, '{"payload":{"id":"S-retry","version":1},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"28"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (-33, '{"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"22"},"request":{"params":{},"query":{}},"payload":{"id":"K","version":1},"properties":{"statusCode":200},"signal":{"id":"K","parcel":"P-K"}}');
INSERT INTO released_store.bodies VALUES (-34, '{"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"27"},"request":{"params":{},"query":{}},"payload":{"id":"S-case","version":1},"properties":{"statusCode":200},"signal":{"id":"S-case","parcel":"P-S-case"}}');
INSERT INTO released_store.bodies VALUES (-35, '{"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"28"},"request":{"params":{},"query":{}},"payload":{"id":"S-retry","version":1},"properties":{"statusCode":200},"signal":{"id":"S-retry","parcel":"P-S-retry"}}');
INSERT INTO released_store.bodies VALUES (36, '{"payload":{"id":"I-1"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"12"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (-36, '{"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"12"},"request":{"params":{},"query":{}},"payload":{"id":"I-1"},"properties":{}}');
INSERT INTO released_store.bodies VALUES (37, '{"payload":{"id":"A-1"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"12"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (-37, '{"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"12"},"request":{"params":{},"query":{}},"payload":{"id":"A-1"},"properties":{}}');
INSERT INTO released_store.bodies VALUES (38, '{"payload":{"id":"T-1"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"12"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (-38, '{"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"12"},"request":{"params":{},"query":{}},"payload":{"id":"T-1"},"properties":{}}');
INSERT INTO released_store.bodies VALUES (39, '{"payload":[{"sku":"A"}],"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"13"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (40, '{"payload":{"sku":"A"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"13"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (41, '{"payload":[{"sku":"A"},{"sku":"B"},{"sku":"C"}],"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"37"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (42, '{"payload":{"sku":"A"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"37"},"properties":{},"request":{"params":{},"query":{}},"position":"~0"}');
INSERT INTO released_store.bodies VALUES (43, '{"payload":{"sku":"B"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"37"},"properties":{},"request":{"params":{},"query":{}},"position":"~1"}');
INSERT INTO released_store.bodies VALUES (44, '{"payload":{"sku":"C"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"37"},"properties":{},"request":{"params":{},"query":{}},"position":"~2"}');
INSERT INTO released_store.bodies VALUES (45, '{"payload":{"id":"M-1"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"12"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (46, '{"payload":{"id":"M-1"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"12"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (47, '{"payload":[{"sku":"A"},{"sku":"B"},{"sku":"C"}],"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"37"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (48, '{"payload":{"sku":"A"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"37"},"properties":{"parts":{"id":"ee3c6a16c5b3b175","type":"array","count":3,"len":1,"index":0}},"request":{"params":{},"query":{}},"position":"#0"}');
INSERT INTO released_store.bodies VALUES (49, '{"payload":{"sku":"B"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"37"},"properties":{"parts":{"id":"ee3c6a16c5b3b175","type":"array","count":3,"len":1,"index":1}},"request":{"params":{},"query":{}},"position":"#1"}');
INSERT INTO released_store.bodies VALUES (50, '{"payload":{"sku":"C"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"37"},"properties":{"parts":{"id":"ee3c6a16c5b3b175","type":"array","count":3,"len":1,"index":2}},"request":{"params":{},"query":{}},"position":"#2"}');
INSERT INTO released_store.bodies VALUES (51, '{"payload":{"id":"ABCDEF40-12AB-4CDE-8FAB-0123456789AB"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"45"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (52, '{"payload":{"id":"ABCDEF40-12AB-4CDE-8FAB-0123456789AB"},"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"45"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.bodies VALUES (53, '{"payload":[{"sku":"A"},{"sku":"B"},{"sku":"C"}],"headers":{"host":"127.0.0.1:25266","connection":"keep-alive","content-type":"application/json","accept":"*/*","accept-language":"*","sec-fetch-mode":"cors","user-agent":"node","accept-encoding":"gzip, deflate","content-length":"37"},"properties":{},"request":{"params":{},"query":{}}}');
INSERT INTO released_store.cases VALUES (1, 1, 'ordered', 'ABCDEF21-12AB-4CDE-8FAB-0123456789AB', 'open', 'target-refused', '7596b0827f77a80f', '{"problem":{"code":"target-refused","class":"target","params":{"status":422}},"reply":{"status":422,"text":""},"node":{"id":"ordered-write","type":"http request","name":"ordered-write"},"trail":[{"at":1798861822128,"action":"opened"}]}', NULL, NULL, NULL, 1798861822128, 1798861822128, NULL, NULL);
INSERT INTO released_store.cases VALUES (2, 14, 'leak-large', 'leak-large', 'open', 'target-refused', '5da2fcb75999ff06', '{"problem":{"code":"target-refused","class":"target","params":{"status":422},"because":[{"code":"target-said","class":"target","params":{"text":"Nobody signs in with opensesame-leak-large"}}]},"reply":{"status":422,"text":"{\"error\":\"Nobody signs in with opensesame-leak-large\"}"},"node":{"id":"leak-large-call","type":"http request","name":"leak-large-call"},"trail":[{"at":1798861822785,"action":"opened"}]}', NULL, NULL, NULL, 1798861822785, 1798861822785, NULL, NULL);
INSERT INTO released_store.cases VALUES (3, 15, 'leak-step', 'leak-step', 'open', 'target-refused', 'f6131893f8c64408', '{"problem":{"code":"target-refused","class":"target","params":{"status":422},"because":[{"code":"target-said","class":"target","params":{"text":"Nobody signs in with opensesame-leak-step"}}]},"reply":{"status":422,"text":"{\"error\":\"Nobody signs in with opensesame-leak-step\"}"},"node":{"id":"leak-step-call","type":"http request","name":"leak-step-call"},"steps":["before-login"],"trail":[{"at":1798861822874,"action":"opened"}]}', NULL, NULL, NULL, 1798861822874, 1798861822874, NULL, NULL);
INSERT INTO released_store.cases VALUES (4, 34, 'signalled', 'S-case', 'open', 'target-refused', '1eb410cb7ab53807', '{"problem":{"code":"target-refused","class":"target","params":{"status":422}},"reply":{"status":422,"text":""},"node":{"id":"signalled-confirm","type":"http request","name":"signalled-confirm"},"steps":["callback"],"trail":[{"at":1798861823511,"action":"opened"}]}', NULL, NULL, NULL, 1798861823511, 1798861823511, NULL, NULL);
INSERT INTO released_store.cases VALUES (5, 36, 'impatient', 'I-1', 'open', 'signal-timeout', '6de1f3c4ec5b7ad4', '{"problem":{"code":"signal-timeout","class":"target","params":{"step":"short-wait","signal":"shipped","value":"I-1"}},"steps":["short-wait"],"trail":[{"at":1798861823788,"action":"opened"}]}', NULL, NULL, NULL, 1798861823788, 1798861823788, NULL, NULL);
INSERT INTO released_store.cases VALUES (6, 37, 'approved', 'A-1', 'open', 'approval', 'fcf5cd2ed9df1fba', '{"problem":{"code":"approval","class":"flow","params":{"step":"approval"}},"steps":["approval"],"trail":[{"at":1798861823838,"action":"opened"}]}', NULL, NULL, NULL, 1798861823838, 1798861823838, NULL, NULL);
INSERT INTO released_store.deliveries VALUES ('delivered
id ABCDEF25-12AB-4CDE-8FAB-0123456789AB', 10, NULL);
INSERT INTO released_store.deliveries VALUES ('listed
id ABCDEF26-12AB-4CDE-8FAB-0123456789AB#0', 11, NULL);
INSERT INTO released_store.deliveries VALUES ('listed
id ABCDEF26-12AB-4CDE-8FAB-0123456789AB#1', 12, NULL);
INSERT INTO released_store.deliveries VALUES ('listed
0 record cYh49ib3xIaXnyeSBIi5za ABCDEF26-12AB-4CDE-8FAB-0123456789AB', 11, 'be245b4f-e3d1-4f9d-961b-da6740cb1b65');
INSERT INTO released_store.deliveries VALUES ('listed
0 record w429xtXJ4bjdiVB2swnEuV ABCDEF26-12AB-4CDE-8FAB-0123456789AB', 12, 'be245b4f-e3d1-4f9d-961b-da6740cb1b65');
INSERT INTO released_store.deliveries VALUES ('list-of-one-lines
child 39 0  part JkZyDoAXgc4J_jvLcQSgD5', 40, NULL);
INSERT INTO released_store.deliveries VALUES ('list-of-three-lines
child 41 0  part JkZyDoAXgc4J_jvLcQSgD5', 42, NULL);
INSERT INTO released_store.deliveries VALUES ('list-of-three-lines
child 41 0  part 8Cwq5sC8uFr6KSxkuB83TU', 43, NULL);
INSERT INTO released_store.deliveries VALUES ('list-of-three-lines
child 41 0  part 0y3cJ2ebdRncDLh4hdeS-L', 44, NULL);
INSERT INTO released_store.deliveries VALUES ('same-msg-lines
child 45 0  ', 46, NULL);
INSERT INTO released_store.deliveries VALUES ('split-lines-lines
child 47 0  part JkZyDoAXgc4J_jvLcQSgD5', 48, NULL);
INSERT INTO released_store.deliveries VALUES ('split-lines-lines
child 47 0  part 8Cwq5sC8uFr6KSxkuB83TU', 49, NULL);
INSERT INTO released_store.deliveries VALUES ('split-lines-lines
child 47 0  part 0y3cJ2ebdRncDLh4hdeS-L', 50, NULL);
INSERT INTO released_store.deliveries VALUES ('uuid-child-lines
child 51 0  ABCDEF40-12AB-4CDE-8FAB-0123456789AB', 52, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000002', 'fresh/7fdbf2f7e97fe77abfa3b1191e407199', 2147481647, NULL, 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-02 03:50:22.575+00', '2027-01-02 03:50:22.575366+00', NULL, NULL, '2027-01-16 03:50:22.575+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000003', 'fresh/7fdbf2f7e97fe77abfa3b1191e407199', 2147481646, NULL, 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-02 03:50:22.609+00', '2027-01-02 03:50:22.609563+00', NULL, NULL, '2027-01-16 03:50:22.609+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000004', 'fresh/7fdbf2f7e97fe77abfa3b1191e407199', 2147481645, NULL, 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-02 03:50:22.62+00', '2027-01-02 03:50:22.620076+00', NULL, NULL, '2027-01-16 03:50:22.62+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000006', 'fresh/7fdbf2f7e97fe77abfa3b1191e407199', 2147481644, NULL, 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-02 03:50:22.636+00', '2027-01-02 03:50:22.636915+00', NULL, NULL, '2027-01-16 03:50:22.636+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-00000000001e', 'manual/006a14e718bb5a70a589875f863e7501', 2147451647, NULL, 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-02 03:50:53.319+00', '2027-01-02 03:50:23.319771+00', NULL, NULL, '2027-01-16 03:50:53.319+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000023', 'retry/fe5e41d0135290e52fc9df385c69fedc', 2147451647, NULL, 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-02 03:50:53.524+00', '2027-01-02 03:50:23.524004+00', NULL, NULL, '2027-01-16 03:50:53.524+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000027', 'retry/6f380174fb2dd5e3658d4cf05d6a6e0e', 2147451647, NULL, 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-02 03:50:53.944+00', '2027-01-02 03:50:23.944734+00', NULL, NULL, '2027-01-16 03:50:53.944+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000029', 'retry/6597d8e50376ecef4ee1d10d9873f426', 2147451647, NULL, 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-02 03:50:54.017+00', '2027-01-02 03:50:24.01709+00', NULL, NULL, '2027-01-16 03:50:54.017+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-00000000002d', 'retry/05869032c23f73bd405291543d46a4c6', 2147451647, NULL, 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-02 03:50:54.09+00', '2027-01-02 03:50:24.090343+00', NULL, NULL, '2027-01-16 03:50:54.09+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-00000000002f', 'retry/d273e3c6414072785229dad968a1a598', 2147451647, NULL, 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-02 03:50:54.156+00', '2027-01-02 03:50:24.156444+00', NULL, NULL, '2027-01-16 03:50:54.156+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000033', 'retry/eb7d0eff43a5a78bd2ebe98ab924487f', 2147451647, NULL, 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-02 03:50:54.215+00', '2027-01-02 03:50:24.215091+00', NULL, NULL, '2027-01-16 03:50:54.215+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.job_common VALUES ('00000000-0000-0000-0000-000000000035', 'retry/d887db09649dab0d83951d8d5d69b2e7', 2147451647, NULL, 'created', 2, 0, 0, false, NULL, 900, 604800, NULL, NULL, NULL, NULL, '2027-01-02 03:50:54.267+00', '2027-01-02 03:50:24.267548+00', NULL, NULL, '2027-01-16 03:50:54.267+00', NULL, NULL, 'standard', NULL, NULL, false, false, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO released_store.lanes VALUES ('fresh/7fdbf2f7e97fe77abfa3b1191e407199', 4, 1798861822575, 0, 1798861822575, 4);
INSERT INTO released_store.lanes VALUES ('manual/006a14e718bb5a70a589875f863e7501', 1, 1798861853319, 1798861853319, 1798861823319, 0);
INSERT INTO released_store.lanes VALUES ('retry/fe5e41d0135290e52fc9df385c69fedc', 1, 1798861853524, 1798861853524, 1798861823524, 0);
INSERT INTO released_store.lanes VALUES ('retry/6f380174fb2dd5e3658d4cf05d6a6e0e', 1, 1798861853944, 1798861853944, 1798861823944, 0);
INSERT INTO released_store.lanes VALUES ('fresh/37f12e5ea5f463017a53dee18da91fae', 0, NULL, 0, 1798861823989, 3);
INSERT INTO released_store.lanes VALUES ('retry/6597d8e50376ecef4ee1d10d9873f426', 1, 1798861854017, 1798861854017, 1798861824017, 0);
INSERT INTO released_store.lanes VALUES ('retry/05869032c23f73bd405291543d46a4c6', 1, 1798861854090, 1798861854090, 1798861824090, 0);
INSERT INTO released_store.lanes VALUES ('retry/d273e3c6414072785229dad968a1a598', 1, 1798861854156, 1798861854156, 1798861824156, 0);
INSERT INTO released_store.lanes VALUES ('retry/eb7d0eff43a5a78bd2ebe98ab924487f', 1, 1798861854215, 1798861854215, 1798861824215, 0);
INSERT INTO released_store.lanes VALUES ('retry/d887db09649dab0d83951d8d5d69b2e7', 1, 1798861854267, 1798861854267, 1798861824267, 0);
INSERT INTO released_store.lines VALUES ('ordered
ABCDEF21-12AB-4CDE-8FAB-0123456789AB', 1, 1, NULL, NULL, NULL);
INSERT INTO released_store.lines VALUES ('ordered
abcdef21-12ab-4cde-8fab-0123456789ab', 2, 2, NULL, NULL, NULL);
INSERT INTO released_store.lines VALUES ('ordered
abcdef20-12ab-4cde-8fab-0123456789ab', 4, 4, NULL, NULL, NULL);
INSERT INTO released_store.lines VALUES ('ordered
ABCDEF20-12AB-4CDE-8FAB-0123456789AB', 3, 5, NULL, NULL, NULL);
INSERT INTO released_store.lines VALUES ('ordered
abcDEF20-12AB-4CDE-8FAB-0123456789AB', 6, 6, NULL, NULL, NULL);
INSERT INTO released_store.lines VALUES ('versioned
ABCDEF22-12AB-4CDE-8FAB-0123456789AB', NULL, NULL, 7, 'npe6ch
5', NULL);
INSERT INTO released_store.lines VALUES ('versioned
ABCDEF23-12AB-4CDE-8FAB-0123456789AB', NULL, NULL, 8, 'npe6ch
10', NULL);
INSERT INTO released_store.lines VALUES ('versioned
abcdef23-12ab-4cde-8fab-0123456789ab', NULL, NULL, 9, 'npe6ch
8', NULL);
INSERT INTO released_store.lines VALUES ('leak-large
leak-large', 14, 14, NULL, NULL, NULL);
INSERT INTO released_store.lines VALUES ('leak-step
leak-step', 15, 15, 15, NULL, NULL);
INSERT INTO released_store.lines VALUES ('single
C1', NULL, NULL, 16, NULL, NULL);
INSERT INTO released_store.lines VALUES ('single
C2', NULL, NULL, 17, NULL, NULL);
INSERT INTO released_store.lines VALUES ('single
C3', NULL, NULL, 18, NULL, NULL);
INSERT INTO released_store.lines VALUES ('shared
N10', NULL, NULL, 22, NULL, NULL);
INSERT INTO released_store.lines VALUES ('shared
N20', NULL, NULL, 23, NULL, NULL);
INSERT INTO released_store.lines VALUES ('shared
S21', NULL, NULL, 24, NULL, NULL);
INSERT INTO released_store.lines VALUES ('guids
ABCDEF01-12AB-4CDE-8FAB-0123456789AB', NULL, NULL, 25, NULL, NULL);
INSERT INTO released_store.lines VALUES ('guids
ABCDEF02-12AB-4CDE-8FAB-0123456789AB', NULL, NULL, 26, NULL, NULL);
INSERT INTO released_store.lines VALUES ('guids
ABCDEF03-12AB-4CDE-8FAB-0123456789AB', NULL, NULL, 27, NULL, NULL);
INSERT INTO released_store.lines VALUES ('respelt
abcdef10-12ab-4cde-8fab-0123456789ab', NULL, NULL, 29, NULL, NULL);
INSERT INTO released_store.lines VALUES ('respelt
ABCDEF10-12AB-4CDE-8FAB-0123456789AB', 30, 30, 28, NULL, NULL);
INSERT INTO released_store.lines VALUES ('signalled
S-wait', 31, 31, 31, NULL, NULL);
INSERT INTO released_store.lines VALUES ('signalled
ABCDEF30-12AB-4CDE-8FAB-0123456789AB', 32, 32, 32, NULL, NULL);
INSERT INTO released_store.lines VALUES ('signalled
S-case', 34, 34, 34, NULL, NULL);
INSERT INTO released_store.lines VALUES ('signalled
S-retry', 35, 35, 35, NULL, NULL);
INSERT INTO released_store.lines VALUES ('impatient
I-1', 36, 36, 36, NULL, NULL);
INSERT INTO released_store.lines VALUES ('approved
A-1', 37, 37, 37, NULL, NULL);
INSERT INTO released_store.lines VALUES ('timed
T-1', 38, 38, 38, NULL, NULL);
INSERT INTO released_store.migrations VALUES (1, 1798861821864);
INSERT INTO released_store.migrations VALUES (2, 1798861821864);
INSERT INTO released_store.migrations VALUES (3, 1798861821864);
INSERT INTO released_store.migrations VALUES (4, 1798861821864);
INSERT INTO released_store.migrations VALUES (5, 1798861821864);
INSERT INTO released_store.migrations VALUES (6, 1798861821864);
INSERT INTO released_store.migrations VALUES (7, 1798861821864);
INSERT INTO released_store.migrations VALUES (8, 1798861821864);
INSERT INTO released_store.migrations VALUES (9, 1798861821864);
INSERT INTO released_store.migrations VALUES (10, 1798861821864);
INSERT INTO released_store.migrations VALUES (11, 1798861821864);
INSERT INTO released_store.operations VALUES (1, 'ordered', 'clarification', 'target-refused', 'ABCDEF21-12AB-4CDE-8FAB-0123456789AB', NULL, NULL, NULL, NULL, NULL, NULL, 1, 1, '53271f5c-7aeb-4421-b281-690f79b8dda8', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 1, 1798861822050, 1798861822128, 1, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (2, 'ordered', 'queued', NULL, 'abcdef21-12ab-4cde-8fab-0123456789ab', NULL, NULL, NULL, NULL, NULL, NULL, 2, NULL, '69c116f0-4538-4eb7-8553-fe11d595ab36', 0, 0, 0, 0, 0, 1, NULL, 'fresh', 1798861822575, 1, 1798861822575, 1798861822575, 2, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (4, 'ordered', 'queued', NULL, 'abcdef20-12ab-4cde-8fab-0123456789ab', NULL, NULL, NULL, NULL, NULL, NULL, 4, NULL, 'acb4b192-5d9c-42b2-846a-9e317e4c53d0', 0, 0, 0, 0, 0, 1, NULL, 'fresh', 1798861822620, 1, 1798861822620, 1798861822620, 4, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (5, 'ordered', 'queued', NULL, 'ABCDEF20-12AB-4CDE-8FAB-0123456789AB', NULL, NULL, NULL, NULL, NULL, NULL, 5, NULL, 'ad8e82f7-91bf-4e66-9d68-71997df570bd', 0, 0, 0, 0, 0, 1, NULL, NULL, NULL, 1, 1798861822628, 1798861822628, 5, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (3, 'ordered', 'queued', NULL, 'ABCDEF20-12AB-4CDE-8FAB-0123456789AB', NULL, NULL, NULL, NULL, NULL, NULL, 3, NULL, '931385cf-79ff-4253-841a-3a9b062546d0', 0, 0, 0, 0, 0, 1, 5, 'fresh', 1798861822609, 1, 1798861822609, 1798861822609, 3, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (6, 'ordered', 'queued', NULL, 'abcDEF20-12AB-4CDE-8FAB-0123456789AB', NULL, NULL, NULL, NULL, NULL, NULL, 6, NULL, '8c778e94-8ca9-4b57-b78e-a0df622a0b4b', 0, 0, 0, 0, 0, 1, NULL, 'fresh', 1798861822636, 1, 1798861822636, 1798861822636, 6, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (7, 'versioned', 'completed', NULL, 'ABCDEF22-12AB-4CDE-8FAB-0123456789AB', NULL, NULL, NULL, NULL, NULL, NULL, 7, NULL, '103c5496-2589-49cb-9dc2-23697ac14577', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861822647, 1798861822662, 7, 'npe6ch
5', 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (8, 'versioned', 'completed', NULL, 'ABCDEF23-12AB-4CDE-8FAB-0123456789AB', NULL, NULL, NULL, NULL, NULL, NULL, 8, NULL, '04079db6-6be0-4d43-a24a-98cc3bb8dfb9', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861822662, 1798861822673, 8, 'npe6ch
10', 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (9, 'versioned', 'completed', NULL, 'abcdef23-12ab-4cde-8fab-0123456789ab', NULL, NULL, NULL, NULL, NULL, NULL, 9, NULL, '5901e089-45ec-4d83-8e3c-72b8ed9aec11', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861822673, 1798861822684, 9, 'npe6ch
8', 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (10, 'delivered', 'completed', NULL, 'ABCDEF24-12AB-4CDE-8FAB-0123456789AB', NULL, NULL, NULL, NULL, NULL, NULL, 10, NULL, '17031842-b443-40cd-837d-fc3875b420a7', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861822704, 1798861822716, 10, NULL, 1, NULL, '{"fields":[],"others":["ABCDEF25-12AB-4CDE-8FAB-0123456789AB"]}');
INSERT INTO released_store.operations VALUES (11, 'listed', 'completed', NULL, 'L-1', NULL, NULL, NULL, NULL, NULL, NULL, 11, NULL, 'a8df72cd-e1cd-4cf1-9601-807b87eea6c7', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861822716, 1798861822731, 11, NULL, 1, NULL, '{"fields":[],"others":["ABCDEF26-12AB-4CDE-8FAB-0123456789AB"]}');
INSERT INTO released_store.operations VALUES (12, 'listed', 'completed', NULL, 'L-2', NULL, NULL, NULL, NULL, NULL, NULL, 12, NULL, 'f7d7e435-bd78-4721-baae-a4878e27b12d', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861822716, 1798861822731, 12, NULL, 1, NULL, '{"fields":[],"others":["ABCDEF26-12AB-4CDE-8FAB-0123456789AB"]}');
INSERT INTO released_store.operations VALUES (13, 'pairs', 'completed', NULL, 'ABCDEF27-12AB-4CDE-8FAB-0123456789AB / KIEL', NULL, NULL, NULL, NULL, NULL, NULL, 13, NULL, 'a4ef898c-5f06-49a7-833b-758ba83db469', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861822731, 1798861822745, 13, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (14, 'leak-large', 'clarification', 'target-refused', 'leak-large', NULL, NULL, NULL, NULL, NULL, NULL, 14, 2, '17ff0527-8aed-446e-9171-873978a5cd5d', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 1, 1798861822774, 1798861822785, 14, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (16, 'single', 'completed', NULL, 'C1', 1, NULL, NULL, NULL, NULL, NULL, 16, NULL, '17fad5e1-5221-4cfb-bd5f-cd3fda607f9b', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 1, 1798861822945, 1798861822970, 16, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (15, 'leak-step', 'clarification', 'target-refused', 'leak-step', NULL, NULL, NULL, NULL, NULL, NULL, 15, 3, '4c9b071b-5223-4484-9405-6677f53e29e5', 2, 0, 0, 0, 0, 1, NULL, NULL, NULL, 1, 1798861822852, 1798861822874, 15, NULL, 1, '{"steps":{"before-login":{"name":"before-login","route":"leak-step","visits":1,"round":0}},"checkpoint":{"id":"before-login","name":"before-login","body":-15,"after":1}}', NULL);
INSERT INTO released_store.operations VALUES (17, 'single', 'completed', NULL, 'C2', 1, NULL, NULL, NULL, NULL, NULL, 17, NULL, 'd397148f-6887-4462-ba1a-97af320dbd4c', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 1, 1798861822945, 1798861822970, 17, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (18, 'single', 'completed', NULL, 'C3', 1, NULL, NULL, NULL, NULL, NULL, 18, NULL, 'dceab057-6ccd-4782-9d74-e2c8899cdcb6', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 1, 1798861822945, 1798861822970, 18, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (19, 'single', 'skipped', 'unchanged', 'C1', 2, NULL, NULL, NULL, NULL, NULL, 19, NULL, '28779250-4e55-47bc-a8bd-74a536e80a06', 0, 0, 0, 1, 0, 0, NULL, NULL, NULL, 1, 1798861822998, 1798861822998, 19, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (20, 'single', 'skipped', 'unchanged', 'C2', 2, NULL, NULL, NULL, NULL, NULL, 20, NULL, '4bbd2c76-032d-4d56-ac25-4c2cbd15fed2', 0, 0, 0, 1, 0, 0, NULL, NULL, NULL, 1, 1798861822998, 1798861822998, 20, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (21, 'single', 'skipped', 'unchanged', 'C3', 2, NULL, NULL, NULL, NULL, NULL, 21, NULL, '6a69e54f-39c7-4377-8df1-a9514f51dec8', 0, 0, 0, 1, 0, 0, NULL, NULL, NULL, 1, 1798861822998, 1798861822998, 21, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (22, 'shared', 'completed', NULL, 'N10', 3, NULL, NULL, NULL, NULL, NULL, 22, NULL, 'a3eb11c1-fec4-4876-8395-2d36e9dbf12d', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 1, 1798861823051, 1798861823068, 22, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (23, 'shared', 'completed', NULL, 'N20', 3, NULL, NULL, NULL, NULL, NULL, 23, NULL, '728ec16a-b302-4692-9a62-65d8d1b5bbb2', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 1, 1798861823051, 1798861823068, 23, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (24, 'shared', 'completed', NULL, 'S21', 4, NULL, NULL, NULL, NULL, NULL, 24, NULL, 'a824a424-6064-4660-acab-515abe745247', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 1, 1798861823101, 1798861823117, 24, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (25, 'guids', 'completed', NULL, 'ABCDEF01-12AB-4CDE-8FAB-0123456789AB', 5, NULL, NULL, NULL, NULL, NULL, 25, NULL, 'd0d568c7-52b9-41e1-89d3-9442a3c45ed3', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 1, 1798861823164, 1798861823179, 25, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (26, 'guids', 'completed', NULL, 'ABCDEF02-12AB-4CDE-8FAB-0123456789AB', 5, NULL, NULL, NULL, NULL, NULL, 26, NULL, '3caa0ba8-4274-4823-b2dc-a8adae16f71f', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 1, 1798861823164, 1798861823179, 26, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (27, 'guids', 'completed', NULL, 'ABCDEF03-12AB-4CDE-8FAB-0123456789AB', 5, NULL, NULL, NULL, NULL, NULL, 27, NULL, 'fb4bfdab-71e9-4144-a7df-15277a98f710', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 1, 1798861823164, 1798861823179, 27, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (28, 'respelt', 'completed', NULL, 'ABCDEF10-12AB-4CDE-8FAB-0123456789AB', 6, NULL, NULL, NULL, NULL, NULL, 28, NULL, 'fb094cb1-1b54-46c1-9cd1-537732cc6004', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 1, 1798861823241, 1798861823255, 28, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (29, 'respelt', 'completed', NULL, 'abcdef10-12ab-4cde-8fab-0123456789ab', 7, NULL, NULL, NULL, NULL, NULL, 29, NULL, '3a668516-b662-4a76-85cf-d5eb523cc8f3', 1, 0, 0, 1, 0, 0, NULL, NULL, NULL, 1, 1798861823290, 1798861823303, 29, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (30, 'respelt', 'retrying', NULL, 'ABCDEF10-12AB-4CDE-8FAB-0123456789AB', 7, NULL, NULL, NULL, NULL, NULL, 30, NULL, '382443fc-d459-4d52-b248-98d6d5e1d4fb', 1, 1, 0, 1, 0, 1, NULL, 'manual', 1798861853319, 1, 1798861823303, 1798861823319, 30, NULL, 1, '{"deletion":true}', NULL);
INSERT INTO released_store.operations VALUES (31, 'signalled', 'waiting', NULL, 'S-wait', NULL, NULL, NULL, NULL, NULL, NULL, 31, NULL, '69bb8426-9e92-4745-ab72-4edec34b1b56', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 1, 1798861823394, 1798861823408, 31, NULL, 1, '{"steps":{"callback":{"name":"callback","route":"signalled","visits":1,"round":0}},"checkpoint":{"id":"callback","name":"callback","wait":{"kind":"signal","signal":"shipped","value":"S-wait","duration":3155760000000},"body":-31,"after":1,"keyOf":{"step":"callback","visit":1},"until":4954621823408}}', NULL);
INSERT INTO released_store.operations VALUES (32, 'signalled', 'waiting', NULL, 'ABCDEF30-12AB-4CDE-8FAB-0123456789AB', NULL, NULL, NULL, NULL, NULL, NULL, 32, NULL, '622f1923-4c57-449b-89cc-393d759bd9e6', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 1, 1798861823408, 1798861823422, 32, NULL, 1, '{"steps":{"callback":{"name":"callback","route":"signalled","visits":1,"round":0}},"checkpoint":{"id":"callback","name":"callback","wait":{"kind":"signal","signal":"shipped","value":"ABCDEF30-12AB-4CDE-8FAB-0123456789AB","duration":3155760000000},"body":-32,"after":1,"keyOf":{"step":"callback","visit":1},"until":4954621823422}}', NULL);
INSERT INTO released_store.operations VALUES (33, 'signalled', 'completed', NULL, 'K', NULL, NULL, NULL, NULL, NULL, NULL, 33, NULL, 'e20b0f68-85b6-40cb-acbc-4ef169ea7230', 2, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861823422, 1798861823511, 33, NULL, 1, '{"steps":{"callback":{"name":"callback","route":"signalled","visits":1,"round":0,"acted":true}},"checkpoint":{"id":"callback","name":"callback","body":-33,"after":1,"keyOf":{"step":"callback","visit":1},"awaited":{"kind":"signal","signal":"shipped","value":"K","duration":3155760000000}}}', NULL);
INSERT INTO released_store.operations VALUES (34, 'signalled', 'clarification', 'target-refused', 'S-case', NULL, NULL, NULL, NULL, NULL, NULL, 34, 4, '68503d74-5650-4bb3-8fe2-55aa70920957', 2, 0, 0, 0, 0, 1, NULL, NULL, NULL, 1, 1798861823429, 1798861823511, 34, NULL, 1, '{"steps":{"callback":{"name":"callback","route":"signalled","visits":1,"round":0}},"checkpoint":{"id":"callback","name":"callback","body":-34,"after":1,"keyOf":{"step":"callback","visit":1},"awaited":{"kind":"signal","signal":"shipped","value":"S-case","duration":3155760000000}}}', NULL);
INSERT INTO released_store.operations VALUES (35, 'signalled', 'retrying', NULL, 'S-retry', NULL, NULL, NULL, NULL, NULL, NULL, 35, NULL, '1662020d-af8e-48af-8408-dd66dbde4404', 2, 1, 0, 0, 0, 1, NULL, 'retry', 1798861853524, 1, 1798861823436, 1798861823524, 35, NULL, 1, '{"steps":{"callback":{"name":"callback","route":"signalled","visits":1,"round":0,"acted":true}},"checkpoint":{"id":"callback","name":"callback","body":-35,"after":1,"keyOf":{"step":"callback","visit":1},"awaited":{"kind":"signal","signal":"shipped","value":"S-retry","duration":3155760000000}}}', NULL);
INSERT INTO released_store.operations VALUES (36, 'impatient', 'clarification', 'signal-timeout', 'I-1', NULL, NULL, NULL, NULL, NULL, NULL, 36, 5, 'b4aa11f7-c7ec-4fdc-8f9f-7557d13f17b8', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 1, 1798861823569, 1798861823788, 36, NULL, 1, '{"steps":{"short-wait":{"name":"short-wait","route":"impatient","visits":1,"round":0}},"checkpoint":{"id":"short-wait","name":"short-wait","wait":{"kind":"signal","signal":"shipped","value":"I-1","duration":200},"body":-36,"after":1,"until":1798861823776}}', NULL);
INSERT INTO released_store.operations VALUES (37, 'approved', 'clarification', 'approval', 'A-1', NULL, NULL, NULL, NULL, NULL, NULL, 37, 6, 'bb6ac6a8-d17e-4c5b-aa61-8c2251fb6215', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 1, 1798861823832, 1798861823838, 37, NULL, 1, '{"steps":{"approval":{"name":"approval","route":"approved","visits":1,"round":0}},"checkpoint":{"id":"approval","name":"approval","wait":{"kind":"approval"},"body":-37,"after":1}}', NULL);
INSERT INTO released_store.operations VALUES (38, 'timed', 'waiting', NULL, 'T-1', NULL, NULL, NULL, NULL, NULL, NULL, 38, NULL, '84d43c01-a74b-4271-8ab6-33d51079eabb', 1, 0, 0, 0, 0, 1, NULL, NULL, NULL, 1, 1798861823876, 1798861823885, 38, NULL, 1, '{"steps":{"pause":{"name":"pause","route":"timed","visits":1,"round":0}},"checkpoint":{"id":"pause","name":"pause","wait":{"kind":"time","duration":30000},"body":-38,"after":1,"until":1798861853885}}', NULL);
INSERT INTO released_store.operations VALUES (39, 'list-of-one', 'retrying', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 39, NULL, '4a5d3391-04a1-475c-aabf-cec7644a968e', 1, 1, 0, 0, 0, 0, NULL, 'retry', 1798861853944, 1, 1798861823925, 1798861823944, 39, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (40, 'list-of-one-lines', 'completed', NULL, NULL, NULL, 39, NULL, NULL, NULL, NULL, 40, NULL, 'f53a70e6-3b8a-461e-8f0f-8b12ed519030', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861823936, 1798861823953, 39, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (41, 'list-of-three', 'retrying', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 41, NULL, 'be816e84-b268-42ec-97d3-efc7acd32084', 1, 1, 0, 0, 0, 0, NULL, 'retry', 1798861854017, 1, 1798861823982, 1798861824017, 41, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (42, 'list-of-three-lines', 'completed', NULL, NULL, NULL, 41, NULL, NULL, NULL, NULL, 42, NULL, '6423e813-c92f-47bb-b8d7-9f7329665312', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861823991, 1798861824017, 41, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (43, 'list-of-three-lines', 'completed', NULL, NULL, NULL, 41, NULL, NULL, NULL, NULL, 43, NULL, 'e3573046-3a67-4d58-853b-9c0a63a6ef09', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861823991, 1798861824017, 41, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (44, 'list-of-three-lines', 'completed', NULL, NULL, NULL, 41, NULL, NULL, NULL, NULL, 44, NULL, '79c76650-cc39-4641-aee2-7052f3403620', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861823991, 1798861824017, 41, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (45, 'same-msg', 'retrying', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 45, NULL, 'acd4daa8-eb42-445f-8972-99dd2581b4bd', 1, 1, 0, 0, 0, 0, NULL, 'retry', 1798861854090, 1, 1798861824073, 1798861824090, 45, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (46, 'same-msg-lines', 'completed', NULL, NULL, NULL, 45, NULL, NULL, NULL, NULL, 46, NULL, '197d7c45-329d-4bd6-9002-1ddd499a105a', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861824078, 1798861824090, 45, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (47, 'split-lines', 'retrying', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 47, NULL, '75f78d74-77e2-4c0e-a00b-16aa33120154', 1, 1, 0, 0, 0, 0, NULL, 'retry', 1798861854156, 1, 1798861824136, 1798861824156, 47, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (48, 'split-lines-lines', 'completed', NULL, NULL, NULL, 47, NULL, NULL, NULL, NULL, 48, NULL, '9e9ed54e-33fc-4d11-ae8e-c61df4b0d3b3', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861824144, 1798861824156, 47, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (49, 'split-lines-lines', 'completed', NULL, NULL, NULL, 47, NULL, NULL, NULL, NULL, 49, NULL, '055010c5-c6a1-403c-b80d-7ed1be1dd0e6', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861824144, 1798861824165, 47, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (50, 'split-lines-lines', 'completed', NULL, NULL, NULL, 47, NULL, NULL, NULL, NULL, 50, NULL, '105429a3-9b72-40dd-a8b0-28b7a4e12892', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861824144, 1798861824165, 47, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (51, 'uuid-child', 'retrying', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 51, NULL, '414b80b9-7475-4077-859a-4f37661773f6', 1, 1, 0, 0, 0, 0, NULL, 'retry', 1798861854215, 1, 1798861824199, 1798861824215, 51, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (52, 'uuid-child-lines', 'completed', NULL, 'ABCDEF40-12AB-4CDE-8FAB-0123456789AB', NULL, 51, NULL, NULL, NULL, NULL, 52, NULL, '0984b912-61ca-4694-8adc-ef4e68a493d3', 1, 0, 0, 0, 0, 0, NULL, NULL, NULL, 1, 1798861824206, 1798861824223, 51, NULL, 1, NULL, NULL);
INSERT INTO released_store.operations VALUES (53, 'parts', 'retrying', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 53, NULL, '21d6a2ff-6e10-4534-932c-25c239c6ec20', 1, 1, 0, 0, 0, 0, NULL, 'retry', 1798861854267, 1, 1798861824255, 1798861824267, 53, NULL, 1, NULL, NULL);
INSERT INTO released_store.queue VALUES ('operations', 'standard', 2, 0, false, NULL, 900, 1209600, 604800, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, false, NULL, NULL, NULL, NULL, NULL, '2027-01-02 03:50:22.013075+00', '2027-01-02 03:50:22.013075+00');
INSERT INTO released_store.queue VALUES ('fresh/7fdbf2f7e97fe77abfa3b1191e407199', 'standard', 2, 0, false, NULL, 900, 1209600, 604800, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, false, NULL, NULL, NULL, NULL, NULL, '2027-01-02 03:50:22.585262+00', '2027-01-02 03:50:22.585262+00');
INSERT INTO released_store.queue VALUES ('manual/006a14e718bb5a70a589875f863e7501', 'standard', 2, 0, false, NULL, 900, 1209600, 604800, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, false, NULL, NULL, NULL, NULL, NULL, '2027-01-02 03:50:23.323635+00', '2027-01-02 03:50:23.323635+00');
INSERT INTO released_store.queue VALUES ('retry/fe5e41d0135290e52fc9df385c69fedc', 'standard', 2, 0, false, NULL, 900, 1209600, 604800, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, false, NULL, NULL, NULL, NULL, NULL, '2027-01-02 03:50:23.526571+00', '2027-01-02 03:50:23.526571+00');
INSERT INTO released_store.queue VALUES ('retry/6f380174fb2dd5e3658d4cf05d6a6e0e', 'standard', 2, 0, false, NULL, 900, 1209600, 604800, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, false, NULL, NULL, NULL, NULL, NULL, '2027-01-02 03:50:23.946217+00', '2027-01-02 03:50:23.946217+00');
INSERT INTO released_store.queue VALUES ('fresh/37f12e5ea5f463017a53dee18da91fae', 'standard', 2, 0, false, NULL, 900, 1209600, 604800, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, false, NULL, NULL, NULL, NULL, NULL, '2027-01-02 03:50:23.993988+00', '2027-01-02 03:50:23.993988+00');
INSERT INTO released_store.queue VALUES ('retry/6597d8e50376ecef4ee1d10d9873f426', 'standard', 2, 0, false, NULL, 900, 1209600, 604800, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, false, NULL, NULL, NULL, NULL, NULL, '2027-01-02 03:50:24.018407+00', '2027-01-02 03:50:24.018407+00');
INSERT INTO released_store.queue VALUES ('retry/05869032c23f73bd405291543d46a4c6', 'standard', 2, 0, false, NULL, 900, 1209600, 604800, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, false, NULL, NULL, NULL, NULL, NULL, '2027-01-02 03:50:24.092248+00', '2027-01-02 03:50:24.092248+00');
INSERT INTO released_store.queue VALUES ('retry/d273e3c6414072785229dad968a1a598', 'standard', 2, 0, false, NULL, 900, 1209600, 604800, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, false, NULL, NULL, NULL, NULL, NULL, '2027-01-02 03:50:24.158417+00', '2027-01-02 03:50:24.158417+00');
INSERT INTO released_store.queue VALUES ('retry/eb7d0eff43a5a78bd2ebe98ab924487f', 'standard', 2, 0, false, NULL, 900, 1209600, 604800, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, false, NULL, NULL, NULL, NULL, NULL, '2027-01-02 03:50:24.216708+00', '2027-01-02 03:50:24.216708+00');
INSERT INTO released_store.queue VALUES ('retry/d887db09649dab0d83951d8d5d69b2e7', 'standard', 2, 0, false, NULL, 900, 1209600, 604800, NULL, false, 'job_common', 0, 0, 0, 0, 0, 0, 0, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '{}', NULL, false, NULL, NULL, NULL, NULL, NULL, '2027-01-02 03:50:24.269116+00', '2027-01-02 03:50:24.269116+00');
INSERT INTO released_store.routes VALUES ('approved', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":0,"clarification":1,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[1,0,0,0,0,0,0,0],"sum":6},"cursor":null,"fired":{},"reading":null,"id":"approved","kind":"route","name":"approved","policy":{"order":"key","ordering":"[[\"id\"],[]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[]]","heardAt":1798861823832,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861823832}}');
INSERT INTO released_store.routes VALUES ('impatient', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":0,"clarification":1,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[1,0,0,0,0,0,0,0],"sum":7},"cursor":null,"fired":{},"reading":null,"id":"impatient","kind":"route","name":"impatient","policy":{"order":"key","ordering":"[[\"id\"],[]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[]]","heardAt":1798861823569,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861823569},"waitingAt":{}}');
INSERT INTO released_store.routes VALUES ('list-of-one', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":1,"waiting":0,"completed":0,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":1,"probe":0,"fresh":0},"streak":1,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,1,0,0,0,0,0,0],"sum":19},"cursor":null,"fired":{},"reading":null,"id":"list-of-one","kind":"route","name":"list-of-one","policy":{"order":"key","ordering":"","key":"[]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"","heardAt":1798861823925,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861825992},"lastFailure":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"failingStep":"","unavailableSince":1798861823944,"streakSince":1798861823944}');
INSERT INTO released_store.routes VALUES ('leak-step', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":0,"clarification":1,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[1,1,0,0,0,0,0,0],"sum":22},"cursor":null,"fired":{},"reading":null,"id":"leak-step","kind":"route","name":"leak-step","policy":{"order":"key","ordering":"[[\"id\"],[]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[]]","heardAt":1798861822852,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861822852}}');
INSERT INTO released_store.routes VALUES ('uuid-child-lines', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":1,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,1,0,0,0,0,0,0],"sum":17},"cursor":null,"fired":{},"reading":null,"id":"uuid-child-lines","kind":"route","name":"uuid-child-lines","policy":{"order":"key","ordering":"[[\"id\"],[]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[]]","heardAt":1798861824206,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861824206}}');
INSERT INTO released_store.routes VALUES ('pairs', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":1,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,1,0,0,0,0,0,0],"sum":14},"cursor":null,"fired":{},"reading":null,"id":"pairs","kind":"route","name":"pairs","policy":{"order":"key","ordering":"[[\"id\",\"store\"],[]]","key":"[\"id\",\"store\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\",\"store\"],[]]","heardAt":1798861822731,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861822731}}');
INSERT INTO released_store.routes VALUES ('ordered', '{"automation":false,"counts":{"queued":5,"running":0,"retrying":0,"waiting":0,"completed":0,"clarification":1,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":4},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,0,1,0,0,0,0,0],"sum":78},"cursor":null,"fired":{},"reading":null,"id":"ordered","kind":"route","name":"ordered","policy":{"order":"key","ordering":"[[\"id\"],[]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[]]","heardAt":1798861822636,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861822050}}');
INSERT INTO released_store.routes VALUES ('listed', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":2,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,2,0,0,0,0,0,0],"sum":30},"cursor":null,"fired":{},"reading":null,"id":"listed","kind":"route","name":"listed","policy":{"order":"key","ordering":"[[\"id\"],[]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[]]","heardAt":1798861822716,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861822716}}');
INSERT INTO released_store.routes VALUES ('leak-large', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":0,"clarification":1,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,1,0,0,0,0,0,0],"sum":11},"cursor":null,"fired":{},"reading":null,"id":"leak-large","kind":"route","name":"leak-large","policy":{"order":"key","ordering":"[[\"id\"],[]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[]]","heardAt":1798861822774,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861822774}}');
INSERT INTO released_store.routes VALUES ('single', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":3,"clarification":0,"failed":0,"skipped":3},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,3,0,0,0,0,0,0],"sum":75},"cursor":{"field":"changed","value":"2026-03-03T00:00:00.000Z"},"fired":{},"reading":null,"id":"single","kind":"route","name":"single","policy":{"order":"key","ordering":"[[\"id\"],[]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[]]","hasRuns":true,"heardAt":1798861822998,"sources":[{"id":1,"trigger":"changes","key":"[\"id\"]","count":0},{"id":2,"trigger":"nightly","key":"[\"id\"]","count":3}],"keys":{"delivered":3,"waiting":0,"clarification":0,"closed":0,"skipped":0,"vanished":0},"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861822945},"unread":{},"fullRuns":{"nightly":{"records":3}}}');
INSERT INTO released_store.routes VALUES ('guids', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":3,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,3,0,0,0,0,0,0],"sum":45},"cursor":null,"fired":{},"reading":null,"id":"guids","kind":"route","name":"guids","policy":{"order":"key","ordering":"[[\"id\"],[]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[]]","hasRuns":true,"heardAt":1798861823164,"sources":[{"id":1,"trigger":"capitals","key":"[\"id\"]","count":3}],"keys":{"delivered":3,"waiting":0,"clarification":0,"closed":0,"skipped":0,"vanished":0},"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861823164},"fullRuns":{"capitals":{"records":3}},"unread":{}}');
INSERT INTO released_store.routes VALUES ('versioned', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":3,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,3,0,0,0,0,0,0],"sum":37},"cursor":null,"fired":{},"reading":null,"id":"versioned","kind":"route","name":"versioned","policy":{"order":"key","ordering":"[[\"id\"],[\"version\"]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[\"version\"]]","heardAt":1798861822673,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861822647}}');
INSERT INTO released_store.routes VALUES ('delivered', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":1,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,1,0,0,0,0,0,0],"sum":12},"cursor":null,"fired":{},"reading":null,"id":"delivered","kind":"route","name":"delivered","policy":{"order":"key","ordering":"[[\"id\"],[]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[]]","heardAt":1798861822704,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861822704}}');
INSERT INTO released_store.routes VALUES ('signalled', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":1,"waiting":2,"completed":1,"clarification":1,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":1,"probe":0,"fresh":0},"streak":1,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[1,7,0,0,0,0,0,0],"sum":109},"cursor":null,"fired":{},"reading":null,"id":"signalled","kind":"route","name":"signalled","policy":{"order":"key","ordering":"[[\"id\"],[]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[]]","heardAt":1798861823436,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861826591},"waitingAt":{"callback":{"name":"callback","count":2}},"lastFailure":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"failingStep":"callback","unavailableSince":1798861823524,"streakSince":1798861823524}');
INSERT INTO released_store.routes VALUES ('timed', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":1,"completed":0,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[1,0,0,0,0,0,0,0],"sum":9},"cursor":null,"fired":{},"reading":null,"id":"timed","kind":"route","name":"timed","policy":{"order":"key","ordering":"[[\"id\"],[]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[]]","heardAt":1798861823876,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861823876},"waitingAt":{"pause":{"name":"pause","count":1}}}');
INSERT INTO released_store.routes VALUES ('shared', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":3,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,3,0,0,0,0,0,0],"sum":50},"cursor":{"field":"changed","value":"2026-03-21T00:00:00.000Z"},"fired":{},"reading":null,"id":"shared","kind":"route","name":"shared","policy":{"order":"key","ordering":"[[\"id\"],[]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[]]","hasRuns":true,"heardAt":1798861823101,"sources":[{"id":1,"trigger":"north","key":"[\"id\"]","count":2},{"id":2,"trigger":"south","key":"[\"id\"]","count":1}],"keys":{"delivered":3,"waiting":0,"clarification":0,"closed":0,"skipped":0,"vanished":0},"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861823051},"unread":{}}');
INSERT INTO released_store.routes VALUES ('split-lines', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":1,"waiting":0,"completed":0,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":1,"probe":0,"fresh":0},"streak":1,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,1,0,0,0,0,0,0],"sum":20},"cursor":null,"fired":{},"reading":null,"id":"split-lines","kind":"route","name":"split-lines","policy":{"order":"key","ordering":"","key":"[]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"","heardAt":1798861824136,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861826190},"lastFailure":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"failingStep":"","unavailableSince":1798861824156,"streakSince":1798861824156}');
INSERT INTO released_store.routes VALUES ('parts', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":1,"waiting":0,"completed":0,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":1,"probe":0,"fresh":0},"streak":1,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,1,0,0,0,0,0,0],"sum":12},"cursor":null,"fired":{},"reading":null,"id":"parts","kind":"route","name":"parts","policy":{"order":"key","ordering":"","key":"[]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"","heardAt":1798861824255,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861826390},"lastFailure":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"failingStep":"","unavailableSince":1798861824267,"streakSince":1798861824267}');
INSERT INTO released_store.routes VALUES ('list-of-three', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":1,"waiting":0,"completed":0,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":1,"probe":0,"fresh":0},"streak":1,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,1,0,0,0,0,0,0],"sum":35},"cursor":null,"fired":{},"reading":null,"id":"list-of-three","kind":"route","name":"list-of-three","policy":{"order":"key","ordering":"","key":"[]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"","heardAt":1798861823982,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861825992},"lastFailure":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"failingStep":"","unavailableSince":1798861824017,"streakSince":1798861824017}');
INSERT INTO released_store.routes VALUES ('same-msg-lines', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":1,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,1,0,0,0,0,0,0],"sum":12},"cursor":null,"fired":{},"reading":null,"id":"same-msg-lines","kind":"route","name":"same-msg-lines","policy":{"order":"key","ordering":"","key":"[]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"","heardAt":1798861824078,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861824078}}');
INSERT INTO released_store.routes VALUES ('respelt', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":1,"waiting":0,"completed":2,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":1,"retry":0,"probe":0,"fresh":0},"streak":1,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,3,0,0,0,0,0,0],"sum":43},"cursor":null,"fired":{},"reading":null,"id":"respelt","kind":"route","name":"respelt","policy":{"order":"key","ordering":"[[\"id\"],[]]","key":"[\"id\"]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"[[\"id\"],[]]","hasRuns":true,"heardAt":1798861823290,"sources":[{"id":1,"trigger":"changing","key":"[\"id\"]","count":1}],"keys":{"delivered":1,"waiting":1,"clarification":0,"closed":0,"skipped":0,"vanished":0},"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861826591},"fullRuns":{"changing":{"records":1}},"unread":{},"lastFailure":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"failingStep":"","unavailableSince":1798861823319,"streakSince":1798861823319}');
INSERT INTO released_store.routes VALUES ('list-of-one-lines', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":1,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,1,0,0,0,0,0,0],"sum":17},"cursor":null,"fired":{},"reading":null,"id":"list-of-one-lines","kind":"route","name":"list-of-one-lines","policy":{"order":"key","ordering":"","key":"[]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"","heardAt":1798861823936,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861823936}}');
INSERT INTO released_store.routes VALUES ('list-of-three-lines', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":3,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,3,0,0,0,0,0,0],"sum":78},"cursor":null,"fired":{},"reading":null,"id":"list-of-three-lines","kind":"route","name":"list-of-three-lines","policy":{"order":"key","ordering":"","key":"[]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"","heardAt":1798861823991,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861823991}}');
INSERT INTO released_store.routes VALUES ('same-msg', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":1,"waiting":0,"completed":0,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":1,"probe":0,"fresh":0},"streak":1,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,1,0,0,0,0,0,0],"sum":17},"cursor":null,"fired":{},"reading":null,"id":"same-msg","kind":"route","name":"same-msg","policy":{"order":"key","ordering":"","key":"[]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"","heardAt":1798861824073,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861826190},"lastFailure":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"failingStep":"","unavailableSince":1798861824090,"streakSince":1798861824090}');
INSERT INTO released_store.routes VALUES ('split-lines-lines', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":3,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":0,"probe":0,"fresh":0},"streak":0,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,3,0,0,0,0,0,0],"sum":54},"cursor":null,"fired":{},"reading":null,"id":"split-lines-lines","kind":"route","name":"split-lines-lines","policy":{"order":"key","ordering":"","key":"[]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"","heardAt":1798861824144,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861824144}}');
INSERT INTO released_store.routes VALUES ('uuid-child', '{"automation":true,"counts":{"queued":0,"running":0,"retrying":1,"waiting":0,"completed":0,"clarification":0,"failed":0,"skipped":0},"lanes":{"suspect":0,"manual":0,"retry":1,"probe":0,"fresh":0},"streak":1,"outage":null,"outageExpired":false,"rateAt":0,"durations":{"buckets":[0,1,0,0,0,0,0,0],"sum":16},"cursor":null,"fired":{},"reading":null,"id":"uuid-child","kind":"route","name":"uuid-child","policy":{"order":"key","ordering":"","key":"[]","attempts":8,"retryDelay":20,"timeout":130000,"concurrency":10,"rate":null,"outageLimit":21600000},"seenAt":1798861826591,"ordering":"","heardAt":1798861824199,"askedAt":{"3f0c4445-a5d1-4b33-9284-90c91a89f744":1798861826390},"lastFailure":{"code":"target-failed","class":"target","params":{"status":503},"because":[{"code":"target-said","class":"target","params":{"text":"Busy"}}]},"failingStep":"","unavailableSince":1798861824215,"streakSince":1798861824215}');
INSERT INTO released_store.runs VALUES (1, 'single', 'completed', '{"route":"single","startedBy":"person","type":"incremental","force":false,"trigger":"changes","ownsKeys":false,"id":1,"status":"completed","since":null,"pages":1,"firstOperation":16,"page":{"number":0,"askedAt":16,"storedAt":19},"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":3,"clarification":0,"failed":0,"skipped":0},"unchanged":0,"aliveUntil":1798861832926,"startedAt":1798861822926,"endedAt":1798861822970,"newKeys":{"single":3},"cursorBefore":null,"announced":"completed"}');
INSERT INTO released_store.runs VALUES (2, 'single', 'completed', '{"route":"single","startedBy":"person","type":"full","force":false,"trigger":"nightly","ownsKeys":true,"id":2,"status":"completed","since":null,"pages":1,"firstOperation":19,"page":{"number":0,"askedAt":19,"storedAt":22},"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":0,"clarification":0,"failed":0,"skipped":3},"unchanged":3,"aliveUntil":1798861832985,"startedAt":1798861822985,"endedAt":1798861823023,"cursorBefore":{"field":"changed","value":"2026-03-03T00:00:00.000Z"},"announced":"completed"}');
INSERT INTO released_store.runs VALUES (7, 'respelt', 'processing', '{"route":"respelt","startedBy":"person","type":"full","force":false,"trigger":"changing","ownsKeys":true,"id":7,"status":"processing","since":null,"pages":1,"firstOperation":29,"page":{"number":0,"askedAt":29,"storedAt":30},"counts":{"queued":0,"running":0,"retrying":1,"waiting":0,"completed":1,"clarification":0,"failed":0,"skipped":0},"unchanged":0,"aliveUntil":1798861833290,"startedAt":1798861823279,"endedAt":null,"newKeys":{"respelt":1},"vanished":{"count":1,"keys":["ABCDEF10-12AB-4CDE-8FAB-0123456789AB"]},"cursorBefore":null}');
INSERT INTO released_store.runs VALUES (3, 'shared', 'completed', '{"route":"shared","startedBy":"person","type":"incremental","force":false,"trigger":"north","ownsKeys":false,"id":3,"status":"completed","since":null,"pages":1,"firstOperation":22,"page":{"number":0,"askedAt":22,"storedAt":24},"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":2,"clarification":0,"failed":0,"skipped":0},"unchanged":0,"aliveUntil":1798861833036,"startedAt":1798861823036,"endedAt":1798861823068,"newKeys":{"shared":2},"cursorBefore":null,"announced":"completed"}');
INSERT INTO released_store.runs VALUES (5, 'guids', 'completed', '{"route":"guids","startedBy":"person","type":"full","force":false,"trigger":"capitals","ownsKeys":true,"id":5,"status":"completed","since":null,"pages":1,"firstOperation":25,"page":{"number":0,"askedAt":25,"storedAt":28},"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":3,"clarification":0,"failed":0,"skipped":0},"unchanged":0,"aliveUntil":1798861833152,"startedAt":1798861823152,"endedAt":1798861823196,"newKeys":{"guids":3},"cursorBefore":null,"announced":"completed"}');
INSERT INTO released_store.runs VALUES (4, 'shared', 'completed', '{"route":"shared","startedBy":"person","type":"incremental","force":false,"trigger":"south","ownsKeys":false,"id":4,"status":"completed","since":"2026-03-19T23:59:00.000Z","pages":1,"firstOperation":24,"page":{"number":0,"askedAt":24,"storedAt":25},"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":1,"clarification":0,"failed":0,"skipped":0},"unchanged":0,"aliveUntil":1798861833089,"startedAt":1798861823089,"endedAt":1798861823117,"newKeys":{"shared":1},"cursorBefore":{"field":"changed","value":"2026-03-20T00:00:00.000Z"},"announced":"completed"}');
INSERT INTO released_store.runs VALUES (6, 'respelt', 'completed', '{"route":"respelt","startedBy":"person","type":"full","force":false,"trigger":"changing","ownsKeys":true,"id":6,"status":"completed","since":null,"pages":1,"firstOperation":28,"page":{"number":0,"askedAt":28,"storedAt":29},"counts":{"queued":0,"running":0,"retrying":0,"waiting":0,"completed":1,"clarification":0,"failed":0,"skipped":0},"unchanged":0,"aliveUntil":1798861833231,"startedAt":1798861823231,"endedAt":1798861823270,"newKeys":{"respelt":1},"cursorBefore":null,"announced":"completed"}');
INSERT INTO released_store."searchTerms" VALUES ('ABCDEF20-12AB-4CDE-8FAB-0123456789AB', 6);
INSERT INTO released_store."searchTerms" VALUES ('ABCDEF25-12AB-4CDE-8FAB-0123456789AB', 10);
INSERT INTO released_store."searchTerms" VALUES ('ABCDEF26-12AB-4CDE-8FAB-0123456789AB', 11);
INSERT INTO released_store."searchTerms" VALUES ('ABCDEF26-12AB-4CDE-8FAB-0123456789AB', 12);
INSERT INTO released_store."searchTerms" VALUES ('S-WAIT', 31);
INSERT INTO released_store."searchTerms" VALUES ('S-CASE', 34);
INSERT INTO released_store."searchTerms" VALUES ('S-RETRY', 35);
INSERT INTO released_store.signals VALUES ('shipped
K', 1798861823487, '{"id":"K","parcel":"P-K"}', '[]');
INSERT INTO released_store.signals VALUES ('shipped
S-case', 1798861823499, '{"id":"S-case","parcel":"P-S-case"}', '[]');
INSERT INTO released_store.signals VALUES ('shipped
S-retry', 1798861823511, '{"id":"S-retry","parcel":"P-S-retry"}', '[]');
INSERT INTO released_store.signals VALUES ('shipped
S-early', 1798861823524, '{"id":"S-early","parcel":"P-S-early"}', '[]');
INSERT INTO released_store.snapshots VALUES (1, '64713851b17876dba94ad00620348f82bbafd06cf7102e1cda99f010ef24c5d5', 1798861826591, '{"id":1,"user":null,"by":"start","createdAt":1798861821426}', '[{"id":"approval","type":"dispatch-step","name":"approval","settings":{"wait":"approval","seconds":60,"signal":"","value":"","waitLimit":604800},"ports":[{"port":0,"wires":[{"id":"approved-confirm","type":"http request"}],"targets":[]}],"surroundings":{"portCounts":{},"conduits":[],"incoming":[],"outgoing":[]},"canvas":{"id":"approval","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"approved","type":"dispatch-route","name":"approved","settings":{"key":"id","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"approval","type":"dispatch-step"}],"targets":[]}],"surroundings":{"portCounts":{"approved-in":1},"conduits":[],"incoming":[{"from":{"id":"approved-in","type":"http in"},"port":0,"to":{"id":"approved","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"approved","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"before-login","type":"dispatch-step","name":"before-login","settings":{"wait":"none","seconds":60,"signal":"","value":"","waitLimit":604800},"ports":[{"port":0,"wires":[{"id":"leak-step-call","type":"http request"}],"targets":[]}],"surroundings":{"portCounts":{"leak-step-rename":1},"conduits":[],"incoming":[{"from":{"id":"leak-step-rename","type":"function"},"port":0,"to":{"id":"before-login","type":"dispatch-step"}}],"outgoing":[]},"canvas":{"id":"before-login","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"callback","type":"dispatch-step","name":"callback","settings":{"wait":"signal","seconds":60,"signal":"shipped","value":"","waitLimit":3155760000},"ports":[{"port":0,"wires":[{"id":"add-signal","type":"function"}],"targets":[]}],"surroundings":{"portCounts":{"signalled-order":1},"conduits":[],"incoming":[{"from":{"id":"signalled-order","type":"http request"},"port":0,"to":{"id":"callback","type":"dispatch-step"}}],"outgoing":[]},"canvas":{"id":"callback","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"capitals","type":"dispatch-trigger","name":"capitals","settings":{"schedule":"","timezone":"","runType":"full","changeFilter":"","overlap":60,"timeout":130,"vanished":"send","shrinkLimit":100},"ports":[{"port":0,"wires":[{"id":"capitals-ask","type":"function"}],"targets":["guids"]}],"surroundings":{"portCounts":{},"conduits":[],"incoming":[],"outgoing":[]},"canvas":{"id":"capitals","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"changes","type":"dispatch-trigger","name":"changes","settings":{"schedule":"","timezone":"","runType":"incremental","changeFilter":"changed","overlap":60,"timeout":130},"ports":[{"port":0,"wires":[{"id":"changes-ask","type":"function"}],"targets":["single"]}],"surroundings":{"portCounts":{},"conduits":[],"incoming":[],"outgoing":[]},"canvas":{"id":"changes","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"changing","type":"dispatch-trigger","name":"changing","settings":{"schedule":"","timezone":"","runType":"full","changeFilter":"","overlap":60,"timeout":130,"vanished":"send","shrinkLimit":100},"ports":[{"port":0,"wires":[{"id":"changing-ask","type":"function"}],"targets":["respelt"]}],"surroundings":{"portCounts":{},"conduits":[],"incoming":[],"outgoing":[]},"canvas":{"id":"changing","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"delivered","type":"dispatch-route","name":"delivered","settings":{"key":"id","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"header:x-delivery-id","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"delivered-mark","type":"function"}],"targets":[]}],"surroundings":{"portCounts":{"delivered-in":1},"conduits":[],"incoming":[{"from":{"id":"delivered-in","type":"http in"},"port":0,"to":{"id":"delivered","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"delivered","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"end","type":"dispatch-result","name":"","settings":{"outcome":"auto","reason":""},"ports":[],"surroundings":{"portCounts":{"approved-confirm":1,"delivered-write":1,"guids-write":1,"impatient-confirm":1,"leak-large-call":1,"leak-step-call":1,"list-of-one-call":1,"list-of-one-line":1,"list-of-three-call":1,"list-of-three-line":1,"listed-write":1,"ordered-write":1,"pairs-write":1,"parts-call":1,"respelt-write":1,"same-msg-call":1,"same-msg-line":1,"shared-write":1,"signalled-confirm":1,"single-write":1,"split-lines-call":1,"split-lines-line":1,"timed-confirm":1,"uuid-child-call":1,"uuid-child-line":1,"versioned-write":1},"conduits":[],"incoming":[{"from":{"id":"approved-confirm","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"delivered-write","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"guids-write","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"impatient-confirm","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"leak-large-call","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"leak-step-call","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"list-of-one-call","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"list-of-one-line","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"list-of-three-call","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"list-of-three-line","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"listed-write","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"ordered-write","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"pairs-write","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"parts-call","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"respelt-write","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"same-msg-call","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"same-msg-line","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"shared-write","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"signalled-confirm","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"single-write","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"split-lines-call","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"split-lines-line","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"timed-confirm","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"uuid-child-call","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"uuid-child-line","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}},{"from":{"id":"versioned-write","type":"http request"},"port":0,"to":{"id":"end","type":"dispatch-result"}}],"outgoing":[]},"canvas":{"id":"end","z":"tab","x":100,"y":100,"tab":"Test","within":[],"number":1}},{"id":"guids","type":"dispatch-route","name":"guids","settings":{"key":"id","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"guids-mark","type":"function"}],"targets":[]}],"surroundings":{"portCounts":{"capitals-read":1,"guids-in":1},"conduits":[],"incoming":[{"from":{"id":"capitals-read","type":"http request"},"port":0,"to":{"id":"guids","type":"dispatch-route"}},{"from":{"id":"guids-in","type":"http in"},"port":0,"to":{"id":"guids","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"guids","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"impatient","type":"dispatch-route","name":"impatient","settings":{"key":"id","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"short-wait","type":"dispatch-step"}],"targets":[]}],"surroundings":{"portCounts":{"impatient-in":1},"conduits":[],"incoming":[{"from":{"id":"impatient-in","type":"http in"},"port":0,"to":{"id":"impatient","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"impatient","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"leak-large","type":"dispatch-route","name":"leak-large","settings":{"key":"id","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"leak-large-rename","type":"function"}],"targets":[]}],"surroundings":{"portCounts":{"leak-large-in":1},"conduits":[],"incoming":[{"from":{"id":"leak-large-in","type":"http in"},"port":0,"to":{"id":"leak-large","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"leak-large","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"leak-step","type":"dispatch-route","name":"leak-step","settings":{"key":"id","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"leak-step-rename","type":"function"}],"targets":[]}],"surroundings":{"portCounts":{"leak-step-in":1},"conduits":[],"incoming":[{"from":{"id":"leak-step-in","type":"http in"},"port":0,"to":{"id":"leak-step","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"leak-step","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"list-of-one","type":"dispatch-route","name":"list-of-one","settings":{"key":"","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"list-of-one-call","type":"http request"},{"id":"list-of-one-maker","type":"function"}],"targets":["list-of-one-lines"]}],"surroundings":{"portCounts":{"list-of-one-in":1},"conduits":[],"incoming":[{"from":{"id":"list-of-one-in","type":"http in"},"port":0,"to":{"id":"list-of-one","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"list-of-one","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"list-of-one-lines","type":"dispatch-route","name":"list-of-one-lines","settings":{"key":"","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"list-of-one-line","type":"http request"}],"targets":[]}],"surroundings":{"portCounts":{"list-of-one-maker":1},"conduits":[],"incoming":[{"from":{"id":"list-of-one-maker","type":"function"},"port":0,"to":{"id":"list-of-one-lines","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"list-of-one-lines","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"list-of-three","type":"dispatch-route","name":"list-of-three","settings":{"key":"","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"list-of-three-call","type":"http request"},{"id":"list-of-three-maker","type":"function"}],"targets":["list-of-three-lines"]}],"surroundings":{"portCounts":{"list-of-three-in":1},"conduits":[],"incoming":[{"from":{"id":"list-of-three-in","type":"http in"},"port":0,"to":{"id":"list-of-three","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"list-of-three","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"list-of-three-lines","type":"dispatch-route","name":"list-of-three-lines","settings":{"key":"","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"list-of-three-line","type":"http request"}],"targets":[]}],"surroundings":{"portCounts":{"list-of-three-maker":1},"conduits":[],"incoming":[{"from":{"id":"list-of-three-maker","type":"function"},"port":0,"to":{"id":"list-of-three-lines","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"list-of-three-lines","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"listed","type":"dispatch-route","name":"listed","settings":{"key":"id","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"header:x-delivery-id","schema":"","each":"$[*]","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"listed-mark","type":"function"}],"targets":[]}],"surroundings":{"portCounts":{"listed-in":1},"conduits":[],"incoming":[{"from":{"id":"listed-in","type":"http in"},"port":0,"to":{"id":"listed","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"listed","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"nightly","type":"dispatch-trigger","name":"nightly","settings":{"schedule":"","timezone":"","runType":"full","changeFilter":"","overlap":60,"timeout":130},"ports":[{"port":0,"wires":[{"id":"nightly-ask","type":"function"}],"targets":["single"]}],"surroundings":{"portCounts":{},"conduits":[],"incoming":[],"outgoing":[]},"canvas":{"id":"nightly","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"north","type":"dispatch-trigger","name":"north","settings":{"schedule":"","timezone":"","runType":"incremental","changeFilter":"changed","overlap":60,"timeout":130},"ports":[{"port":0,"wires":[{"id":"north-ask","type":"function"}],"targets":["shared"]}],"surroundings":{"portCounts":{},"conduits":[],"incoming":[],"outgoing":[]},"canvas":{"id":"north","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"ordered","type":"dispatch-route","name":"ordered","settings":{"key":"id","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"ordered-mark","type":"function"}],"targets":[]}],"surroundings":{"portCounts":{"ordered-in":1},"conduits":[],"incoming":[{"from":{"id":"ordered-in","type":"http in"},"port":0,"to":{"id":"ordered","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"ordered","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"pairs","type":"dispatch-route","name":"pairs","settings":{"key":["id","store"],"order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"pairs-mark","type":"function"}],"targets":[]}],"surroundings":{"portCounts":{"pairs-in":1},"conduits":[],"incoming":[{"from":{"id":"pairs-in","type":"http in"},"port":0,"to":{"id":"pairs","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"pairs","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"parts","type":"dispatch-route","name":"parts","settings":{"key":"","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"parts-split","type":"split"}],"targets":[]}],"surroundings":{"portCounts":{"parts-in":1},"conduits":[],"incoming":[{"from":{"id":"parts-in","type":"http in"},"port":0,"to":{"id":"parts","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"parts","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"pause","type":"dispatch-step","name":"pause","settings":{"wait":"time","seconds":30,"signal":"","value":"","waitLimit":604800},"ports":[{"port":0,"wires":[{"id":"timed-confirm","type":"http request"}],"targets":[]}],"surroundings":{"portCounts":{},"conduits":[],"incoming":[],"outgoing":[]},"canvas":{"id":"pause","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"respelt","type":"dispatch-route","name":"respelt","settings":{"key":"id","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"respelt-mark","type":"function"}],"targets":[]}],"surroundings":{"portCounts":{"changing-read":1,"respelt-in":1},"conduits":[],"incoming":[{"from":{"id":"changing-read","type":"http request"},"port":0,"to":{"id":"respelt","type":"dispatch-route"}},{"from":{"id":"respelt-in","type":"http in"},"port":0,"to":{"id":"respelt","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"respelt","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"same-msg","type":"dispatch-route","name":"same-msg","settings":{"key":"","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"same-msg-call","type":"http request"},{"id":"same-msg-maker","type":"function"}],"targets":["same-msg-lines"]}],"surroundings":{"portCounts":{"same-msg-in":1},"conduits":[],"incoming":[{"from":{"id":"same-msg-in","type":"http in"},"port":0,"to":{"id":"same-msg","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"same-msg","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"same-msg-lines","type":"dispatch-route","name":"same-msg-lines","settings":{"key":"","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"same-msg-line","type":"http request"}],"targets":[]}],"surroundings":{"portCounts":{"same-msg-maker":1},"conduits":[],"incoming":[{"from":{"id":"same-msg-maker","type":"function"},"port":0,"to":{"id":"same-msg-lines","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"same-msg-lines","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"shared","type":"dispatch-route","name":"shared","settings":{"key":"id","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"shared-mark","type":"function"}],"targets":[]}],"surroundings":{"portCounts":{"north-read":1,"shared-in":1,"south-read":1},"conduits":[],"incoming":[{"from":{"id":"north-read","type":"http request"},"port":0,"to":{"id":"shared","type":"dispatch-route"}},{"from":{"id":"shared-in","type":"http in"},"port":0,"to":{"id":"shared","type":"dispatch-route"}},{"from":{"id":"south-read","type":"http request"},"port":0,"to":{"id":"shared","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"shared","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"shipped","type":"dispatch-signal","name":"","settings":{"signal":"shipped","value":"id"},"ports":[],"surroundings":{"portCounts":{"shipped-in":1},"conduits":[],"incoming":[{"from":{"id":"shipped-in","type":"http in"},"port":0,"to":{"id":"shipped","type":"dispatch-signal"}}],"outgoing":[]},"canvas":{"id":"shipped","z":"tab","x":100,"y":100,"tab":"Test","within":[],"number":1}},{"id":"short-wait","type":"dispatch-step","name":"short-wait","settings":{"wait":"signal","seconds":60,"signal":"shipped","value":"","waitLimit":0.2},"ports":[{"port":0,"wires":[{"id":"impatient-confirm","type":"http request"}],"targets":[]}],"surroundings":{"portCounts":{},"conduits":[],"incoming":[],"outgoing":[]},"canvas":{"id":"short-wait","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"signalled","type":"dispatch-route","name":"signalled","settings":{"key":"id","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"signalled-order","type":"http request"}],"targets":[]}],"surroundings":{"portCounts":{"signalled-in":1},"conduits":[],"incoming":[{"from":{"id":"signalled-in","type":"http in"},"port":0,"to":{"id":"signalled","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"signalled","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"single","type":"dispatch-route","name":"single","settings":{"key":"id","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"single-mark","type":"function"}],"targets":[]}],"surroundings":{"portCounts":{"changes-read":1,"nightly-read":1,"single-in":1},"conduits":[],"incoming":[{"from":{"id":"changes-read","type":"http request"},"port":0,"to":{"id":"single","type":"dispatch-route"}},{"from":{"id":"nightly-read","type":"http request"},"port":0,"to":{"id":"single","type":"dispatch-route"}},{"from":{"id":"single-in","type":"http in"},"port":0,"to":{"id":"single","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"single","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"south","type":"dispatch-trigger","name":"south","settings":{"schedule":"","timezone":"","runType":"incremental","changeFilter":"changed","overlap":60,"timeout":130},"ports":[{"port":0,"wires":[{"id":"south-ask","type":"function"}],"targets":["shared"]}],"surroundings":{"portCounts":{},"conduits":[],"incoming":[],"outgoing":[]},"canvas":{"id":"south","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"split-lines","type":"dispatch-route","name":"split-lines","settings":{"key":"","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"split-lines-call","type":"http request"},{"id":"split-lines-maker","type":"split"}],"targets":["split-lines-lines"]}],"surroundings":{"portCounts":{"split-lines-in":1},"conduits":[],"incoming":[{"from":{"id":"split-lines-in","type":"http in"},"port":0,"to":{"id":"split-lines","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"split-lines","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"split-lines-lines","type":"dispatch-route","name":"split-lines-lines","settings":{"key":"","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"split-lines-line","type":"http request"}],"targets":[]}],"surroundings":{"portCounts":{"split-lines-maker":1},"conduits":[],"incoming":[{"from":{"id":"split-lines-maker","type":"split"},"port":0,"to":{"id":"split-lines-lines","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"split-lines-lines","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"timed","type":"dispatch-route","name":"timed","settings":{"key":"id","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"pause","type":"dispatch-step"}],"targets":[]}],"surroundings":{"portCounts":{"timed-in":1},"conduits":[],"incoming":[{"from":{"id":"timed-in","type":"http in"},"port":0,"to":{"id":"timed","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"timed","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"uuid-child","type":"dispatch-route","name":"uuid-child","settings":{"key":"","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"uuid-child-call","type":"http request"},{"id":"uuid-child-maker","type":"function"}],"targets":["uuid-child-lines"]}],"surroundings":{"portCounts":{"uuid-child-in":1},"conduits":[],"incoming":[{"from":{"id":"uuid-child-in","type":"http in"},"port":0,"to":{"id":"uuid-child","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"uuid-child","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"uuid-child-lines","type":"dispatch-route","name":"uuid-child-lines","settings":{"key":"id","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"uuid-child-line","type":"http request"}],"targets":[]}],"surroundings":{"portCounts":{"uuid-child-maker":1},"conduits":[],"incoming":[{"from":{"id":"uuid-child-maker","type":"function"},"port":0,"to":{"id":"uuid-child-lines","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"uuid-child-lines","z":"tab","x":100,"y":100,"tab":"Test","within":[]}},{"id":"versioned","type":"dispatch-route","name":"versioned","settings":{"key":"id","version":"version","order":"key","attempts":8,"retryDelay":0.02,"timeout":130,"concurrency":10,"rate":"","outageLimit":21600,"deliveryId":"","schema":"","each":"","reply":"stored","replyTimeout":20,"receipt":false},"ports":[{"port":0,"wires":[{"id":"versioned-mark","type":"function"}],"targets":[]}],"surroundings":{"portCounts":{"versioned-in":1},"conduits":[],"incoming":[{"from":{"id":"versioned-in","type":"http in"},"port":0,"to":{"id":"versioned","type":"dispatch-route"}}],"outgoing":[]},"canvas":{"id":"versioned","z":"tab","x":100,"y":100,"tab":"Test","within":[]}}]');
INSERT INTO released_store."sourceKeys" VALUES ('single
C1', 'single', 'delivered', 2, 1, 2, 1, 'xdh2pzXFIrWzjQdvBVsvgI', 16, 1);
INSERT INTO released_store."sourceKeys" VALUES ('single
C2', 'single', 'delivered', 2, 1, 2, 1, 'Zv8kS2eQFUQFKdQVxixx4r', 17, 1);
INSERT INTO released_store."sourceKeys" VALUES ('single
C3', 'single', 'delivered', 2, 1, 2, 1, 'jCBbdgrjUBlL5X8Hom58x8', 18, 1);
INSERT INTO released_store."sourceKeys" VALUES ('shared
N10', 'shared', 'delivered', 1, 3, 3, 1, 'ivJ--mMwaarwbqyUSu528A', 22, NULL);
INSERT INTO released_store."sourceKeys" VALUES ('shared
N20', 'shared', 'delivered', 1, 3, 3, 1, 'v0-KfrRnfGE_dFefUYf4Ot', 23, NULL);
INSERT INTO released_store."sourceKeys" VALUES ('shared
S21', 'shared', 'delivered', 2, 4, 4, 1, '6sdgcOMRJ_RqB8tDXRDT5J', 24, NULL);
INSERT INTO released_store."sourceKeys" VALUES ('guids
ABCDEF01-12AB-4CDE-8FAB-0123456789AB', 'guids', 'delivered', 1, 5, 5, 1, '-Eb5dnd7zbOwRDaPTxjv_T', 25, NULL);
INSERT INTO released_store."sourceKeys" VALUES ('guids
ABCDEF02-12AB-4CDE-8FAB-0123456789AB', 'guids', 'delivered', 1, 5, 5, 1, 'cvf3u3NKnOompbnFALiNo4', 26, NULL);
INSERT INTO released_store."sourceKeys" VALUES ('guids
ABCDEF03-12AB-4CDE-8FAB-0123456789AB', 'guids', 'delivered', 1, 5, 5, 1, 'R2bq_3eo7hoVfpnUfFoe7s', 27, NULL);
INSERT INTO released_store."sourceKeys" VALUES ('respelt
abcdef10-12ab-4cde-8fab-0123456789ab', 'respelt', 'delivered', 1, 7, 7, 1, '-FDo-5N8-KJO12-4kKwlFs', 29, NULL);
INSERT INTO released_store."sourceKeys" VALUES ('respelt
ABCDEF10-12AB-4CDE-8FAB-0123456789AB', 'respelt', 'waiting', -1, 6, 7, 0, NULL, 30, NULL);
INSERT INTO released_store.tallies VALUES (29981030, 'ordered', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'ordered', 'clarification', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'ordered', 'queued', 5, 5);
INSERT INTO released_store.tallies VALUES (29981030, 'versioned', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'versioned', 'completed', 3, 3);
INSERT INTO released_store.tallies VALUES (29981030, 'delivered', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'delivered', 'completed', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'listed', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'listed', 'completed', 2, 2);
INSERT INTO released_store.tallies VALUES (29981030, 'pairs', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'pairs', 'completed', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'leak-large', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'leak-large', 'clarification', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'leak-step', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'leak-step', 'clarification', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'single', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'single', 'completed', 3, 3);
INSERT INTO released_store.tallies VALUES (29981030, 'single', 'skipped', 3, 3);
INSERT INTO released_store.tallies VALUES (29981030, 'shared', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'shared', 'completed', 3, 3);
INSERT INTO released_store.tallies VALUES (29981030, 'guids', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'guids', 'completed', 3, 3);
INSERT INTO released_store.tallies VALUES (29981030, 'respelt', 'completed', 2, 2);
INSERT INTO released_store.tallies VALUES (29981030, 'respelt', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'respelt', 'retrying', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'signalled', 'completed', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'signalled', 'clarification', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'signalled', 'waiting', 2, 2);
INSERT INTO released_store.tallies VALUES (29981030, 'signalled', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'signalled', 'retrying', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'impatient', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'impatient', 'waiting', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'impatient', 'clarification', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'approved', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'approved', 'clarification', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'timed', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'timed', 'waiting', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'list-of-one', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'list-of-one', 'retrying', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'list-of-one-lines', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'list-of-one-lines', 'completed', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'list-of-three', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'list-of-three', 'retrying', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'list-of-three-lines', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'list-of-three-lines', 'completed', 3, 3);
INSERT INTO released_store.tallies VALUES (29981030, 'same-msg', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'same-msg', 'retrying', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'same-msg-lines', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'same-msg-lines', 'completed', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'split-lines', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'split-lines', 'retrying', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'split-lines-lines', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'split-lines-lines', 'completed', 3, 3);
INSERT INTO released_store.tallies VALUES (29981030, 'uuid-child', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'uuid-child', 'retrying', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'uuid-child-lines', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'uuid-child-lines', 'completed', 1, 1);
INSERT INTO released_store.tallies VALUES (29981030, 'parts', 'running', 0, 0);
INSERT INTO released_store.tallies VALUES (29981030, 'parts', 'retrying', 1, 1);
INSERT INTO released_store.totals VALUES (1, '{"id":1,"ids":{"snapshots":1,"operations":53,"cases":6,"runs":7},"waiting":16,"clock":1798861824255,"seenAt":1798861824267,"sweep":{"operation":0,"run":0,"awaited":0},"nextWaitAt":1798861853885}');
INSERT INTO released_store.version VALUES (48, NULL, '2027-01-02 03:50:22.00827+00', NULL, NULL, NULL);
INSERT INTO released_store.waits VALUES (31, 'shipped
S-wait', 4954621823408);
INSERT INTO released_store.waits VALUES (32, 'shipped
ABCDEF30-12AB-4CDE-8FAB-0123456789AB', 4954621823422);
INSERT INTO released_store.waits VALUES (36, 'shipped
I-1', NULL);
INSERT INTO released_store.waits VALUES (38, NULL, 1798861853885);
SELECT pg_catalog.setval('released_store.arrival_times', 1798861824255, true);
SELECT pg_catalog.setval('released_store.operation_ids', 53, true);
ALTER TABLE ONLY released_store.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY released_store.attempts
    ADD CONSTRAINT attempts_key PRIMARY KEY (operation, number);
ALTER TABLE ONLY released_store.bam
    ADD CONSTRAINT bam_pkey PRIMARY KEY (id);
ALTER TABLE ONLY released_store.bodies
    ADD CONSTRAINT bodies_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.bulks
    ADD CONSTRAINT bulks_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.cases
    ADD CONSTRAINT cases_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.deliveries
    ADD CONSTRAINT deliveries_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.drafts
    ADD CONSTRAINT drafts_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (id);
ALTER TABLE ONLY released_store.increments
    ADD CONSTRAINT increments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY released_store.instance
    ADD CONSTRAINT instance_pkey PRIMARY KEY (id);
ALTER TABLE ONLY released_store.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY released_store.job_common
    ADD CONSTRAINT job_common_pkey PRIMARY KEY (name, id);
ALTER TABLE ONLY released_store.job_dependency
    ADD CONSTRAINT job_dependency_pkey PRIMARY KEY (child_name, child_id, parent_name, parent_id);
ALTER TABLE ONLY released_store.lanes
    ADD CONSTRAINT lanes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY released_store.leftovers
    ADD CONSTRAINT leftovers_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.lines
    ADD CONSTRAINT lines_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (number);
ALTER TABLE ONLY released_store.operations
    ADD CONSTRAINT operations_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY released_store.queue_stats
    ADD CONSTRAINT queue_stats_pkey PRIMARY KEY (id, captured_on);
ALTER TABLE ONLY released_store.queue_stats_20270102
    ADD CONSTRAINT queue_stats_20270102_pkey PRIMARY KEY (id, captured_on);
ALTER TABLE ONLY released_store.queue_stats_20270103
    ADD CONSTRAINT queue_stats_20270103_pkey PRIMARY KEY (id, captured_on);
ALTER TABLE ONLY released_store.routes
    ADD CONSTRAINT routes_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.runs
    ADD CONSTRAINT runs_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.schedule
    ADD CONSTRAINT schedule_pkey PRIMARY KEY (name, key);
ALTER TABLE ONLY released_store."searchTerms"
    ADD CONSTRAINT "searchTerms_key" PRIMARY KEY (term, operation);
ALTER TABLE ONLY released_store.selections
    ADD CONSTRAINT selections_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.signals
    ADD CONSTRAINT signals_pkey PRIMARY KEY (id);
ALTER TABLE ONLY released_store.snapshots
    ADD CONSTRAINT snapshots_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store."sourceKeys"
    ADD CONSTRAINT "sourceKeys_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY released_store.subscription
    ADD CONSTRAINT subscription_pkey PRIMARY KEY (event, name);
ALTER TABLE ONLY released_store.tallies
    ADD CONSTRAINT tallies_key PRIMARY KEY (minute, route, status);
ALTER TABLE ONLY released_store.tickets
    ADD CONSTRAINT tickets_key PRIMARY KEY (route, lane, "dueAt", operation);
ALTER TABLE ONLY released_store.totals
    ADD CONSTRAINT totals_key PRIMARY KEY (id);
ALTER TABLE ONLY released_store.version
    ADD CONSTRAINT version_pkey PRIMARY KEY (version);
ALTER TABLE ONLY released_store.waits
    ADD CONSTRAINT waits_pkey PRIMARY KEY (id);
ALTER TABLE ONLY released_store.warning
    ADD CONSTRAINT warning_pkey PRIMARY KEY (id);
CREATE INDEX alerts_by_listener ON released_store.alerts USING btree (listener, id) WHERE (listener IS NOT NULL);
CREATE INDEX alerts_by_operation ON released_store.alerts USING btree (operation, id) WHERE (operation IS NOT NULL);
CREATE INDEX "cases_by_causeGroup" ON released_store.cases USING btree ("causeGroup", id);
CREATE INDEX cases_by_key ON released_store.cases USING btree (key, id);
CREATE INDEX cases_by_operation ON released_store.cases USING btree (operation, id);
CREATE INDEX cases_by_owner ON released_store.cases USING btree (owner, id) WHERE (owner IS NOT NULL);
CREATE INDEX cases_by_status ON released_store.cases USING btree (status, id);
CREATE INDEX deliveries_by_operation ON released_store.deliveries USING btree (operation);
CREATE UNIQUE INDEX job_common_i1 ON released_store.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'created'::released_store.job_state) AND (policy = 'short'::text));
CREATE INDEX job_common_i10 ON released_store.job_common USING btree (name, singleton_key, state DESC, created_on, id) INCLUDE (start_after) WHERE ((state < 'active'::released_store.job_state) AND (NOT blocked) AND (policy = 'key_strict_fifo'::text));
CREATE INDEX job_common_i11 ON released_store.job_common USING btree (name, priority DESC, created_on, start_after) WHERE ((state < 'active'::released_store.job_state) AND (NOT blocked));
CREATE INDEX job_common_i12 ON released_store.job_common USING btree (source_root_id) WHERE (source_root_id IS NOT NULL);
CREATE UNIQUE INDEX job_common_i13 ON released_store.job_common USING btree (name, singleton_key) WHERE ((state = 'created'::released_store.job_state) AND upsert_by_key);
CREATE INDEX job_common_i14 ON released_store.job_common USING btree (name, state, blocked, start_after) WHERE (state = ANY (ARRAY['created'::released_store.job_state, 'retry'::released_store.job_state, 'active'::released_store.job_state, 'failed'::released_store.job_state]));
CREATE INDEX job_common_i15 ON released_store.job_common USING btree (name, created_on);
CREATE INDEX job_common_i16 ON released_store.job_common USING btree (name, completed_on) WHERE (completed_on IS NOT NULL);
CREATE INDEX job_common_i17 ON released_store.job_common USING btree (name, singleton_key, created_on) WHERE ((state < 'active'::released_store.job_state) AND (singleton_key IS NOT NULL));
CREATE UNIQUE INDEX job_common_i2 ON released_store.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state = 'active'::released_store.job_state) AND (policy = 'singleton'::text));
CREATE UNIQUE INDEX job_common_i3 ON released_store.job_common USING btree (name, state, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::released_store.job_state) AND (policy = 'stately'::text));
CREATE UNIQUE INDEX job_common_i4 ON released_store.job_common USING btree (name, singleton_on, COALESCE(singleton_key, ''::text)) WHERE ((state <> 'cancelled'::released_store.job_state) AND (singleton_on IS NOT NULL));
CREATE UNIQUE INDEX job_common_i6 ON released_store.job_common USING btree (name, COALESCE(singleton_key, ''::text)) WHERE ((state <= 'active'::released_store.job_state) AND (policy = 'exclusive'::text));
CREATE INDEX job_common_i7 ON released_store.job_common USING btree (name, group_id) WHERE ((state = 'active'::released_store.job_state) AND (group_id IS NOT NULL));
CREATE UNIQUE INDEX job_common_i8 ON released_store.job_common USING btree (name, singleton_key) WHERE ((state = ANY (ARRAY['active'::released_store.job_state, 'retry'::released_store.job_state, 'failed'::released_store.job_state])) AND (policy = 'key_strict_fifo'::text));
CREATE INDEX job_common_i9 ON released_store.job_common USING btree (name, id) WHERE (blocking AND (state = 'completed'::released_store.job_state));
CREATE INDEX job_dep_parent_idx ON released_store.job_dependency USING btree (parent_name, parent_id);
CREATE INDEX "leftovers_by_endedAt" ON released_store.leftovers USING btree ("endedAt") WHERE ("endedAt" IS NOT NULL);
CREATE INDEX "leftovers_by_waitsFor" ON released_store.leftovers USING btree ("waitsFor") WHERE ("waitsFor" IS NOT NULL);
CREATE INDEX "operations_by_createdAt" ON released_store.operations USING btree ("createdAt", id);
CREATE INDEX operations_by_key ON released_store.operations USING btree (key, id) WHERE (key IS NOT NULL);
CREATE INDEX operations_by_origin ON released_store.operations USING btree (origin, id) WHERE (origin IS NOT NULL);
CREATE INDEX operations_by_parent ON released_store.operations USING btree (parent, id) WHERE (parent IS NOT NULL);
CREATE INDEX operations_by_route ON released_store.operations USING btree (route, id);
CREATE INDEX operations_by_run ON released_store.operations USING btree (run, id) WHERE (run IS NOT NULL);
CREATE INDEX operations_by_status ON released_store.operations USING btree (status, route, id) WHERE (status <> 'completed'::text);
CREATE INDEX queue_stats_i1 ON ONLY released_store.queue_stats USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);
CREATE INDEX queue_stats_20270102_name_captured_on_deferred_count_queued_idx ON released_store.queue_stats_20270102 USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);
CREATE INDEX queue_stats_20270103_name_captured_on_deferred_count_queued_idx ON released_store.queue_stats_20270103 USING btree (name, captured_on DESC) INCLUDE (deferred_count, queued_count, ready_count, active_count, failed_count, total_count);
CREATE INDEX runs_by_route ON released_store.runs USING btree (route, id);
CREATE INDEX runs_by_status ON released_store.runs USING btree (status, id);
CREATE INDEX "searchTerms_by_operation" ON released_store."searchTerms" USING btree (operation);
CREATE INDEX "signals_by_createdAt" ON released_store.signals USING btree ("createdAt");
CREATE INDEX snapshots_by_digest ON released_store.snapshots USING btree (digest, id);
CREATE INDEX "sourceKeys_by_route" ON released_store."sourceKeys" USING btree (route, source, "seenIn");
CREATE INDEX tallies_by_route ON released_store.tallies USING btree (route, minute) WHERE (listed > 0);
CREATE INDEX "waits_by_dueAt" ON released_store.waits USING btree ("dueAt");
CREATE INDEX waits_by_signal ON released_store.waits USING btree (signal);
CREATE INDEX warning_i1 ON released_store.warning USING btree (created_on DESC);
ALTER INDEX released_store.job_pkey ATTACH PARTITION released_store.job_common_pkey;
ALTER INDEX released_store.queue_stats_i1 ATTACH PARTITION released_store.queue_stats_20270102_name_captured_on_deferred_count_queued_idx;
ALTER INDEX released_store.queue_stats_pkey ATTACH PARTITION released_store.queue_stats_20270102_pkey;
ALTER INDEX released_store.queue_stats_i1 ATTACH PARTITION released_store.queue_stats_20270103_name_captured_on_deferred_count_queued_idx;
ALTER INDEX released_store.queue_stats_pkey ATTACH PARTITION released_store.queue_stats_20270103_pkey;
ALTER TABLE ONLY released_store.job_common
    ADD CONSTRAINT dlq_fkey FOREIGN KEY (dead_letter) REFERENCES released_store.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY released_store.job_common
    ADD CONSTRAINT q_fkey FOREIGN KEY (name) REFERENCES released_store.queue(name) ON DELETE RESTRICT DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY released_store.queue
    ADD CONSTRAINT queue_dead_letter_fkey FOREIGN KEY (dead_letter) REFERENCES released_store.queue(name);
ALTER TABLE ONLY released_store.schedule
    ADD CONSTRAINT schedule_name_fkey FOREIGN KEY (name) REFERENCES released_store.queue(name) ON DELETE CASCADE;
ALTER TABLE ONLY released_store.subscription
    ADD CONSTRAINT subscription_name_fkey FOREIGN KEY (name) REFERENCES released_store.queue(name) ON DELETE CASCADE;
