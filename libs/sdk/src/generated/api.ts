// Written by `npm run openapi`. Do not edit.

export interface paths {
    "/v1/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List events, newest first
         * @description A page ends early once it holds 8 MiB.
         */
        get: operations["events_list"];
        put?: never;
        /**
         * Post an event
         * @description Answers 200 whatever the verdict, once the event is committed.
         */
        post: operations["ingest_post"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/events/batch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Post several events
         * @description A bad event is refused alone; the others are committed together, in order.
         */
        post: operations["ingest_postBatch"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/events/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an event with its trace */
        get: operations["events_find"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/hooks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List hooks */
        get: operations["hooks_list"];
        put?: never;
        /** Make a hook */
        post: operations["hooks_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/hooks/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a hook */
        get: operations["hooks_find"];
        put?: never;
        post?: never;
        /** Delete a hook, and cancel its waiting deliveries */
        delete: operations["hooks_remove"];
        options?: never;
        head?: never;
        /**
         * Change a hook
         * @description It holds for every later event and attempt.
         */
        patch: operations["hooks_update"];
        trace?: never;
    };
    "/v1/hooks/{id}/rotate-secret": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Give a hook a new signing secret */
        post: operations["hooks_rotateSecret"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/hooks/{id}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send a test event
         * @description One attempt, whatever the filter says. Nothing is stored.
         */
        post: operations["hooks_test"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/hooks/{id}/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deliver past events to a hook
         * @description Those that fit its events, verdicts and filter.
         */
        post: operations["hooks_replay"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List deliveries, newest first */
        get: operations["deliveries_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a delivery with its attempts */
        get: operations["deliveries_find"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Retry the failures since a time
         * @description Each starts its schedule again.
         */
        post: operations["deliveries_retryFailed"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/{id}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Try a delivery again now
         * @description Each call adds one attempt.
         */
        post: operations["deliveries_retry"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/deliveries/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Cancel a delivery
         * @description An attempt that is already running is not stopped; if it succeeds, the delivery ends as delivered.
         */
        post: operations["deliveries_cancel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List sessions, the most lately active first */
        get: operations["sessions_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a session */
        get: operations["sessions_find"];
        put?: never;
        post?: never;
        /**
         * Erase a session
         * @description Removes its events, their deliveries (also pending ones) and their attempts.
         */
        delete: operations["sessions_erase"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sessions/{id}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a session's events in the order in which they were accepted */
        get: operations["sessions_listEvents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/approvals": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List approvals, newest first */
        get: operations["approvals_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/approvals/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get an approval, or wait for its decision
         * @description With only the scope `events`, a key sees the approvals of its own events.
         */
        get: operations["approvals_find"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/approvals/{id}/decision": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Approve or deny
         * @description The first decision stands.
         */
        post: operations["approvals_decide"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/connections": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List connections */
        get: operations["connections_list"];
        put?: never;
        /** Store the address and credentials of a service */
        post: operations["connections_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/connections/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a connection */
        get: operations["connections_find"];
        put?: never;
        post?: never;
        /** Delete a connection that nothing uses */
        delete: operations["connections_remove"];
        options?: never;
        head?: never;
        /**
         * Change a connection
         * @description A new `baseUrl` needs the key and the headers again.
         */
        patch: operations["connections_update"];
        trace?: never;
    };
    "/v1/keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List keys */
        get: operations["keys_list"];
        put?: never;
        /** Make a key */
        post: operations["keys_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/keys/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a key */
        get: operations["keys_find"];
        put?: never;
        post?: never;
        /**
         * Revoke a key
         * @description It stops working at once, in every process.
         */
        delete: operations["keys_revoke"];
        options?: never;
        head?: never;
        /** Change a key's name or scopes */
        patch: operations["keys_update"];
        trace?: never;
    };
    "/v1/settings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the key's own tenant */
        get: operations["settings_find"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Turn all hooks off or on, or set retention */
        patch: operations["settings_update"];
        trace?: never;
    };
    "/v1/tenants": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List tenants */
        get: operations["tenants_list"];
        put?: never;
        /** Make a tenant and its first key */
        post: operations["tenants_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tenants/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a tenant by id or externalId */
        get: operations["tenants_find"];
        put?: never;
        post?: never;
        /** Delete a tenant and all that it owns */
        delete: operations["tenants_remove"];
        options?: never;
        head?: never;
        /** Change a tenant */
        patch: operations["tenants_update"];
        trace?: never;
    };
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether the process is alive */
        get: operations["operations_alive"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether it can take requests */
        get: operations["operations_ready"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Prometheus metrics */
        get: operations["operations_metrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Actor: {
            /** @description What it is, such as `key` or `system`. */
            type: string;
            /** @description Its id. */
            id: string;
            /** @description Its name at the time. */
            name: string;
        };
        Answer: {
            /**
             * @description What should happen to the event.
             * @enum {string}
             */
            verdict?: "allow" | "mute" | "ask" | "block";
            /** @description True is the same as the verdict `block`. */
            block?: boolean;
            /** @description Why, for the caller. */
            reason?: string;
            /** @description Replaces the event's data. */
            data?: unknown;
            /** @description Merged into the event's metadata. */
            metadata?: {
                [key: string]: unknown;
            };
            /** @description Replaces the reply; null clears it. */
            reply?: components["schemas"]["Reply"] | null;
            /** @description Text for the model, or a list of texts. */
            context?: string | string[];
            /** @description With `ask`: when the approval lapses. Default: `86400000`. */
            expiresInMs?: number;
        };
        Approval: {
            /** @description Starts with `apr_`. */
            id: string;
            /**
             * @description Denied and expired both count as `block`.
             * @enum {string}
             */
            status: "pending" | "approved" | "denied" | "expired";
            /** @description The event that waits. */
            eventId: string;
            /** @description Its type. */
            eventType: string;
            /** @description Its session. */
            sessionKey: string | null;
            /** @description Why the hook asked. */
            question: string | null;
            /** @description The reason given with the decision. */
            reason: string | null;
            /** @description Who decided. Null while pending, and once expired. */
            decidedBy: components["schemas"]["Actor"] | null;
            /**
             * Format: date-time
             * @description When it was decided, or found expired.
             */
            decidedAt: string | null;
            /**
             * Format: date-time
             * @description When it lapses.
             */
            expiresAt: string;
            /**
             * Format: date-time
             * @description When it was opened.
             */
            createdAt: string;
        };
        ApprovalDetail: {
            /** @description Starts with `apr_`. */
            id: string;
            /**
             * @description Denied and expired both count as `block`.
             * @enum {string}
             */
            status: "pending" | "approved" | "denied" | "expired";
            /** @description The event that waits. */
            eventId: string;
            /** @description Its type. */
            eventType: string;
            /** @description Its session. */
            sessionKey: string | null;
            /** @description Why the hook asked. */
            question: string | null;
            /** @description The reason given with the decision. */
            reason: string | null;
            /** @description Who decided. Null while pending, and once expired. */
            decidedBy: components["schemas"]["Actor"] | null;
            /**
             * Format: date-time
             * @description When it was decided, or found expired.
             */
            decidedAt: string | null;
            /**
             * Format: date-time
             * @description When it lapses.
             */
            expiresAt: string;
            /**
             * Format: date-time
             * @description When it was opened.
             */
            createdAt: string;
            /** @description The event, as it is stored. */
            event: components["schemas"]["Event"];
        };
        ApprovalPage: {
            /** @description One page. */
            items: components["schemas"]["Approval"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        Attempt: {
            /**
             * Format: date-time
             * @description When it began.
             */
            startedAt: string;
            /** @description How long it took. */
            durationMs: number;
            /** @description The receiver's HTTP status, if it gave one. */
            statusCode: number | null;
            /** @description Why it failed. */
            error: string | null;
            /** @description The start of the receiver's response. */
            response: string | null;
        };
        BatchAnswer: {
            /** @description One for each event, in order. */
            results: (components["schemas"]["EventAnswer"] | components["schemas"]["RefusedEvent"])[];
        };
        BatchItem: {
            /**
             * @description A built-in type, or any other dotted name.
             * @example message.generate
             */
            type: string;
            /**
             * @description The conversation that it belongs to.
             * @example telegram:42
             */
            sessionKey?: string | number;
            /**
             * Format: date-time
             * @description When it happened. A time without a zone is UTC. Default: `"now"`.
             */
            timestamp?: string;
            /**
             * @description Stored and sent as the JSON text that came in.
             * @example {
             *       "role": "user",
             *       "content": "hello"
             *     }
             */
            data?: unknown;
            /** @description Facts about the event, such as `userId`. */
            metadata?: {
                [key: string]: unknown;
            };
            /** @description A reply that hooks may change. */
            reply?: components["schemas"]["Reply"];
            /** @description Makes it safe to send the event again for 24 hours. */
            idempotencyKey?: string | number;
        };
        Connection: {
            /**
             * @description Unique in the tenant. Hooks refer to it by this.
             * @example claude
             */
            name: string;
            /**
             * @description What it speaks.
             * @enum {string}
             */
            kind: "anthropic" | "openai" | "openviking" | "mcp";
            /** @description What the service's own SDK takes. For `anthropic` and `openai`, null is the maker's own address. */
            baseUrl: string | null;
            /** @description Never shown again: it reads as `[hidden]`. */
            apiKey: string | null;
            /** @description Sent with each request. Their values are never shown again. */
            headers: {
                [key: string]: string;
            };
            /** @description Starts with `con_`. */
            id: string;
            /**
             * Format: date-time
             * @description When it was made.
             */
            createdAt: string;
            /**
             * Format: date-time
             * @description When it was last changed.
             */
            updatedAt: string;
        };
        ConnectionPage: {
            /** @description One page. */
            items: components["schemas"]["Connection"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        CreateConnection: {
            /**
             * @description Unique in the tenant. Hooks refer to it by this.
             * @example claude
             */
            name: string;
            /**
             * @description What it speaks.
             * @enum {string}
             */
            kind: "anthropic" | "openai" | "openviking" | "mcp";
            /** @description What the service's own SDK takes. For `anthropic` and `openai`, null is the maker's own address. */
            baseUrl?: string | null;
            /** @description Never shown again: it reads as `[hidden]`. */
            apiKey?: string | null;
            /** @description Sent with each request. Their values are never shown again. */
            headers?: {
                [key: string]: string;
            };
        };
        CreateHook: {
            /**
             * @description Unique in the tenant.
             * @example audit
             */
            name: string;
            /**
             * @description What it does.
             * @enum {string}
             */
            kind: "http";
            /** @description As its kind defines it. */
            config?: {
                [key: string]: unknown;
            } | components["schemas"]["HttpConfig"];
            /**
             * @description Types, or patterns such as `message.*` and `*`.
             * @example [
             *       "message.*"
             *     ]
             */
            events: string[];
            /**
             * @description Whether the caller waits for it, and whether it decides. The default depends on the kind.
             * @enum {string}
             */
            mode?: "async" | "sync" | "blocking";
            /** @description Which events are delivered. Default: `["allow","mute"]`. */
            verdicts?: ("allow" | "mute" | "block")[];
            /** @description CEL over `type`, `sessionKey`, `data`, `metadata`, `reply` and `actor`. */
            filter?: string | null;
            /** @description Low runs first; then the oldest. Default: `100`. */
            priority?: number;
            /** @description Run and trace it, but change nothing. Blocking hooks only. Default: `false`. */
            shadow?: boolean;
            /** @description A disabled hook is not called and gets no new deliveries. Default: `true`. */
            enabled?: boolean;
            /** @description A paused hook's deliveries wait. Not for blocking hooks. Default: `false`. */
            paused?: boolean;
            /** @description Deliver each session's events one at a time, in order. Async hooks only. Default: `false`. */
            ordered?: boolean;
            /** @description For one call: by default 5,000 when the caller waits, else 15,000. */
            timeoutMs?: number;
            /**
             * @description The verdict when it gives no answer. Blocking hooks only. Default: `"block"`.
             * @enum {string|null}
             */
            onFailure?: "allow" | "block" | null;
            /** @description The waits between attempts; each gets up to 10% more. By default nine, over three days. */
            retryDelaysMs?: number[];
            /** @description The most attempts that workers, all together, have in flight. Default: `250`. */
            concurrency?: number;
            /** @description The most attempts a second, over all workers. Async hooks only. */
            rateLimit?: number | null;
        };
        CreateKey: {
            /**
             * @description What it is for. Events name it as their actor.
             * @example bot
             */
            name: string;
            /** @description What it may do. */
            scopes: ("events" | "read" | "manage" | "approve" | "device")[];
        };
        CreateTenant: {
            /** @description False turns all hooks off: events are stored and allowed, and waiting deliveries wait. Default: `true`. */
            hooksEnabled?: boolean;
            /** @description How many days history is kept. Null: the installation's default. */
            retentionDays?: number | null;
            /**
             * @description For people to read.
             * @example Acme
             */
            name: string;
            /** @description Your own id for it. Unique. */
            externalId?: string | number | null;
            /** @description How many events a second each api process takes from it. Null: the installation's default. */
            eventsPerSecond?: number | null;
        };
        Decision: {
            /** @description True allows the event, and false blocks it. */
            approve: boolean;
            /** @description Why, for the caller and the record. */
            reason?: string;
        };
        Delivery: {
            /** @description Starts with `dlv_`. */
            id: string;
            /** @description The event that is owed. */
            eventId: string;
            /** @description The hook that it is owed to. */
            hookId: string;
            /**
             * @description Where it stands.
             * @enum {string}
             */
            status: "held" | "pending" | "delivered" | "failed" | "cancelled";
            /** @description How many attempts have ended. */
            attemptCount: number;
            /**
             * Format: date-time
             * @description When it is next due. Null once it has ended, and while it waits behind an earlier one of its session.
             */
            nextAttemptAt: string | null;
            /**
             * Format: date-time
             * @description When it was made.
             */
            createdAt: string;
            /**
             * Format: date-time
             * @description When it ended.
             */
            settledAt: string | null;
        };
        DeliveryDetail: {
            /** @description Starts with `dlv_`. */
            id: string;
            /** @description The event that is owed. */
            eventId: string;
            /** @description The hook that it is owed to. */
            hookId: string;
            /**
             * @description Where it stands.
             * @enum {string}
             */
            status: "held" | "pending" | "delivered" | "failed" | "cancelled";
            /** @description How many attempts have ended. */
            attemptCount: number;
            /**
             * Format: date-time
             * @description When it is next due. Null once it has ended, and while it waits behind an earlier one of its session.
             */
            nextAttemptAt: string | null;
            /**
             * Format: date-time
             * @description When it was made.
             */
            createdAt: string;
            /**
             * Format: date-time
             * @description When it ended.
             */
            settledAt: string | null;
            /** @description Its last 200 attempts, oldest first. */
            attempts: components["schemas"]["Attempt"][];
        };
        DeliveryPage: {
            /** @description One page. */
            items: components["schemas"]["Delivery"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        Event: {
            /** @description Starts with `evt_`. */
            id: string;
            /**
             * @description The strictest verdict of the blocking hooks.
             * @enum {string}
             */
            verdict: "allow" | "mute" | "ask" | "block";
            /** @description Why. */
            reason: string | null;
            /** @description The reply as the hooks left it. */
            reply: components["schemas"]["Reply"] | null;
            /** @description Text for the model, from all hooks. */
            context: string[];
            /** @description The metadata as the hooks left it. */
            metadata: {
                [key: string]: unknown;
            };
            /** @description The hooks that ran while the caller waited, in order. */
            hooks: components["schemas"]["TraceEntry"][];
            /** @description Present when a hook asked a person. */
            approvalId?: string;
            /** @description Its type. */
            type: string;
            /**
             * Format: date-time
             * @description When it happened, as its sender said.
             */
            timestamp: string;
            /**
             * Format: date-time
             * @description When Hookline received it.
             */
            receivedAt: string;
            /** @description Its session. */
            sessionKey: string | null;
            /** @description Who raised it. */
            actor: components["schemas"]["Actor"];
            /** @description The data as the hooks left it. */
            data: unknown;
        };
        EventAnswer: {
            /** @description Starts with `evt_`. */
            id: string;
            /**
             * @description The strictest verdict of the blocking hooks.
             * @enum {string}
             */
            verdict: "allow" | "mute" | "ask" | "block";
            /** @description Why. */
            reason: string | null;
            /** @description The reply as the hooks left it. */
            reply: components["schemas"]["Reply"] | null;
            /** @description Text for the model, from all hooks. */
            context: string[];
            /** @description The metadata as the hooks left it. */
            metadata: {
                [key: string]: unknown;
            };
            /** @description The hooks that ran while the caller waited, in order. */
            hooks: components["schemas"]["TraceEntry"][];
            /** @description Present when a hook asked a person. */
            approvalId?: string;
            /** @description Present when a hook changed it. */
            data?: unknown;
        };
        EventPage: {
            /** @description One page. */
            items: components["schemas"]["Event"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        FieldError: {
            /** @description Where in the request, such as `config.url`. */
            path: string;
            /** @description What is wrong there. */
            message: string;
        };
        Health: {
            /**
             * @description `failing`: its last call failed. `down`: it keeps failing, and is only probed.
             * @enum {string}
             */
            status: "unused" | "healthy" | "failing" | "down";
            /** @description Calls that succeeded. */
            successes: number;
            /** @description Calls that failed. */
            failures: number;
            /**
             * Format: date-time
             * @description Since when every call has failed.
             */
            failingSince: string | null;
            /**
             * Format: date-time
             * @description The last success.
             */
            lastSuccessAt: string | null;
            /**
             * Format: date-time
             * @description The last failure.
             */
            lastFailureAt: string | null;
            /** @description Its cause. */
            lastError: string | null;
            /** @description Why its filter last could not be judged. */
            filterError: string | null;
            /**
             * Format: date-time
             * @description When that was.
             */
            filterErrorAt: string | null;
        };
        Hook: {
            /**
             * @description Unique in the tenant.
             * @example audit
             */
            name: string;
            /**
             * @description What it does.
             * @enum {string}
             */
            kind: "http";
            /** @description As its kind defines it. */
            config: {
                [key: string]: unknown;
            } | components["schemas"]["HttpConfig"];
            /**
             * @description Types, or patterns such as `message.*` and `*`.
             * @example [
             *       "message.*"
             *     ]
             */
            events: string[];
            /**
             * @description Whether the caller waits for it, and whether it decides. The default depends on the kind.
             * @enum {string}
             */
            mode: "async" | "sync" | "blocking";
            /** @description Which events are delivered. */
            verdicts: ("allow" | "mute" | "block")[];
            /** @description CEL over `type`, `sessionKey`, `data`, `metadata`, `reply` and `actor`. */
            filter: string | null;
            /** @description Low runs first; then the oldest. */
            priority: number;
            /** @description Run and trace it, but change nothing. Blocking hooks only. */
            shadow: boolean;
            /** @description A disabled hook is not called and gets no new deliveries. */
            enabled: boolean;
            /** @description A paused hook's deliveries wait. Not for blocking hooks. */
            paused: boolean;
            /** @description Deliver each session's events one at a time, in order. Async hooks only. */
            ordered: boolean;
            /** @description For one call: by default 5,000 when the caller waits, else 15,000. */
            timeoutMs: number;
            /**
             * @description The verdict when it gives no answer. Blocking hooks only.
             * @enum {string|null}
             */
            onFailure: "allow" | "block" | null;
            /** @description The waits between attempts; each gets up to 10% more. By default nine, over three days. */
            retryDelaysMs: number[];
            /** @description The most attempts that workers, all together, have in flight. */
            concurrency: number;
            /** @description The most attempts a second, over all workers. Async hooks only. */
            rateLimit: number | null;
            /** @description Starts with `hk_`. */
            id: string;
            /** @description Why Hookline disabled it. */
            disabledReason: string | null;
            /** @description How its calls have gone, up to a second ago. */
            health: components["schemas"]["Health"];
            /**
             * Format: date-time
             * @description When it was made.
             */
            createdAt: string;
            /**
             * Format: date-time
             * @description When it was last changed.
             */
            updatedAt: string;
        };
        HookPage: {
            /** @description One page. */
            items: components["schemas"]["Hook"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        HttpConfig: {
            /** @description Where each event is posted. A user:password@ in it is sent as Basic auth. */
            url: string;
            /** @description Headers to send with each request. Their values are never shown again. */
            headers?: {
                [key: string]: string;
            };
            /**
             * Format: password
             * @description The signing secret: whsec_ and the base64 of 24 to 64 bytes. One is made if you give none.
             */
            secret?: string;
            /**
             * @description What is posted: the whole event (the default), or its data alone.
             * @enum {string}
             */
            body?: "event" | "data";
        };
        Key: {
            /**
             * @description What it is for. Events name it as their actor.
             * @example bot
             */
            name: string;
            /** @description What it may do. */
            scopes: ("events" | "read" | "manage" | "approve" | "device")[];
            /** @description Starts with `key_`. */
            id: string;
            /** @description The last four characters of the key. */
            hint: string;
            /**
             * Format: date-time
             * @description When it was made.
             */
            createdAt: string;
        };
        KeyPage: {
            /** @description One page. */
            items: components["schemas"]["Key"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        NewKey: {
            /**
             * @description What it is for. Events name it as their actor.
             * @example bot
             */
            name: string;
            /** @description What it may do. */
            scopes: ("events" | "read" | "manage" | "approve" | "device")[];
            /** @description Starts with `key_`. */
            id: string;
            /** @description The last four characters of the key. */
            hint: string;
            /**
             * Format: date-time
             * @description When it was made.
             */
            createdAt: string;
            /** @description The key. It is shown only this once. */
            apiKey: string;
        };
        NewTenant: {
            /** @description Starts with `tnt_`. */
            id: string;
            /** @description For people to read. */
            name: string;
            /** @description Your own id for it. */
            externalId: string | null;
            /** @description False while all its hooks are turned off. */
            hooksEnabled: boolean;
            /** @description How many days its history is kept. */
            retentionDays: number;
            /** @description How many events a second each api process takes from it. */
            eventsPerSecond: number;
            /**
             * Format: date-time
             * @description When it was made.
             */
            createdAt: string;
            /** @description Its first key, with every scope. It is shown only this once. */
            apiKey: string;
        };
        PostBatch: {
            /** @description Accepted in this order. */
            events: components["schemas"]["BatchItem"][];
        };
        PostEvent: {
            /**
             * @description A built-in type, or any other dotted name.
             * @example message.generate
             */
            type: string;
            /**
             * @description The conversation that it belongs to.
             * @example telegram:42
             */
            sessionKey?: string | number;
            /**
             * Format: date-time
             * @description When it happened. A time without a zone is UTC. Default: `"now"`.
             */
            timestamp?: string;
            /**
             * @description Stored and sent as the JSON text that came in.
             * @example {
             *       "role": "user",
             *       "content": "hello"
             *     }
             */
            data?: unknown;
            /** @description Facts about the event, such as `userId`. */
            metadata?: {
                [key: string]: unknown;
            };
            /** @description A reply that hooks may change. */
            reply?: components["schemas"]["Reply"];
        };
        Problem: {
            /** @description Always `about:blank`; use `code`. */
            type: string;
            /** @description The name of the HTTP status. */
            title: string;
            /** @description The HTTP status. */
            status: number;
            /**
             * @description Stable, for programs.
             * @enum {string}
             */
            code: "invalid_json" | "invalid_request" | "tenant_required" | "unauthorized" | "forbidden" | "not_found" | "request_timeout" | "already_exists" | "idempotency_conflict" | "limit_reached" | "wrong_state" | "too_large" | "unsupported_media_type" | "rate_limited" | "headers_too_large" | "internal" | "unavailable";
            /** @description What was wrong, and what to do. */
            detail: string;
            /** @description The fields at fault. */
            errors?: components["schemas"]["FieldError"][];
        };
        Queued: {
            /** @description How many deliveries are now pending. */
            queued: number;
            /** @description How many were passed over, because the hook does not take them. */
            skipped: number;
            /** @description Set after 50,000: repeat the request with it as `cursor`. */
            nextCursor: string | null;
        };
        RefusedEvent: {
            /** @description Why this event was not stored. */
            error: components["schemas"]["Problem"];
        };
        Replay: {
            /**
             * Format: date-time
             * @description Events received at or after this time.
             */
            since: string;
            /**
             * Format: date-time
             * @description And before this time. Default: `"now"`.
             */
            until?: string;
            /** @description Only this type or pattern. */
            type?: string;
            /** @description Only this session. */
            sessionKey?: string | number;
            /** @description The `nextCursor` of the request before. */
            cursor?: string;
        };
        Reply: {
            /** @description What to say. */
            text: string;
            /**
             * @description What produced it.
             * @enum {string}
             */
            source?: "command" | "task" | "plugin" | "ai";
            /** @description Anything that the frontend should know about it. */
            metadata?: {
                [key: string]: unknown;
            };
        };
        RetryFailed: {
            /**
             * Format: date-time
             * @description Those that were given up at or after this time.
             */
            since: string;
            /**
             * Format: date-time
             * @description And before this time.
             */
            until?: string;
            /** @description Only to this hook. */
            hookId?: string;
            /** @description The `nextCursor` of the request before. */
            cursor?: string;
        };
        RotateSecret: {
            /** @description The new secret. Unset: one is made. */
            secret?: string;
            /** @description How long the old secret also signs. 0 for one that has leaked. Default: `86400000`. */
            overlapMs?: number;
        };
        RotatedSecret: {
            /** @description The new secret. It is shown only this once. */
            secret: string;
            /**
             * Format: date-time
             * @description When the old one stops signing.
             */
            previousExpiresAt: string;
        };
        SavedHook: {
            /**
             * @description Unique in the tenant.
             * @example audit
             */
            name: string;
            /**
             * @description What it does.
             * @enum {string}
             */
            kind: "http";
            /** @description As its kind defines it. */
            config: {
                [key: string]: unknown;
            } | components["schemas"]["HttpConfig"];
            /**
             * @description Types, or patterns such as `message.*` and `*`.
             * @example [
             *       "message.*"
             *     ]
             */
            events: string[];
            /**
             * @description Whether the caller waits for it, and whether it decides. The default depends on the kind.
             * @enum {string}
             */
            mode: "async" | "sync" | "blocking";
            /** @description Which events are delivered. */
            verdicts: ("allow" | "mute" | "block")[];
            /** @description CEL over `type`, `sessionKey`, `data`, `metadata`, `reply` and `actor`. */
            filter: string | null;
            /** @description Low runs first; then the oldest. */
            priority: number;
            /** @description Run and trace it, but change nothing. Blocking hooks only. */
            shadow: boolean;
            /** @description A disabled hook is not called and gets no new deliveries. */
            enabled: boolean;
            /** @description A paused hook's deliveries wait. Not for blocking hooks. */
            paused: boolean;
            /** @description Deliver each session's events one at a time, in order. Async hooks only. */
            ordered: boolean;
            /** @description For one call: by default 5,000 when the caller waits, else 15,000. */
            timeoutMs: number;
            /**
             * @description The verdict when it gives no answer. Blocking hooks only.
             * @enum {string|null}
             */
            onFailure: "allow" | "block" | null;
            /** @description The waits between attempts; each gets up to 10% more. By default nine, over three days. */
            retryDelaysMs: number[];
            /** @description The most attempts that workers, all together, have in flight. */
            concurrency: number;
            /** @description The most attempts a second, over all workers. Async hooks only. */
            rateLimit: number | null;
            /** @description Starts with `hk_`. */
            id: string;
            /** @description Why Hookline disabled it. */
            disabledReason: string | null;
            /** @description How its calls have gone, up to a second ago. */
            health: components["schemas"]["Health"];
            /**
             * Format: date-time
             * @description When it was made.
             */
            createdAt: string;
            /**
             * Format: date-time
             * @description When it was last changed.
             */
            updatedAt: string;
            /** @description Likely mistakes that did not stop it being saved. */
            warnings: string[];
            /** @description The signing secret of a new hook that signs. It is shown only this once. */
            secret?: string;
        };
        Session: {
            /** @description Starts with `ses_`. */
            id: string;
            /** @description The caller's name for it. */
            sessionKey: string;
            /**
             * Format: date-time
             * @description When its first event came.
             */
            createdAt: string;
            /**
             * Format: date-time
             * @description When it last had an event, to within a second.
             */
            activeAt: string;
        };
        SessionPage: {
            /** @description One page. */
            items: components["schemas"]["Session"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        Status: {
            /**
             * @description Always `ok`.
             * @enum {string}
             */
            status: "ok";
        };
        Tenant: {
            /** @description Starts with `tnt_`. */
            id: string;
            /** @description For people to read. */
            name: string;
            /** @description Your own id for it. */
            externalId: string | null;
            /** @description False while all its hooks are turned off. */
            hooksEnabled: boolean;
            /** @description How many days its history is kept. */
            retentionDays: number;
            /** @description How many events a second each api process takes from it. */
            eventsPerSecond: number;
            /**
             * Format: date-time
             * @description When it was made.
             */
            createdAt: string;
        };
        TenantPage: {
            /** @description One page. */
            items: components["schemas"]["Tenant"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        TestEvent: {
            /**
             * @description A built-in type, or any other dotted name.
             * @example message.generate
             */
            type?: string;
            /**
             * @description The conversation that it belongs to.
             * @example telegram:42
             */
            sessionKey?: string | number;
            /**
             * Format: date-time
             * @description When it happened. A time without a zone is UTC.
             */
            timestamp?: string;
            /**
             * @description Stored and sent as the JSON text that came in.
             * @example {
             *       "role": "user",
             *       "content": "hello"
             *     }
             */
            data?: unknown;
            /** @description Facts about the event, such as `userId`. */
            metadata?: {
                [key: string]: unknown;
            };
            /** @description A reply that hooks may change. */
            reply?: components["schemas"]["Reply"];
        };
        TestResult: {
            /**
             * Format: date-time
             * @description When it began.
             */
            startedAt: string;
            /** @description How long it took. */
            durationMs: number;
            /** @description The receiver's HTTP status, if it gave one. */
            statusCode: number | null;
            /** @description Why it failed. */
            error: string | null;
            /** @description The start of the receiver's response. */
            response: string | null;
            /** @description It was delivered, or gave an answer that can be used. */
            ok: boolean;
            /** @description The id that the test event had. It is not stored. */
            eventId: string;
            /** @description A blocking hook's answer. */
            answer: components["schemas"]["Answer"] | null;
        };
        TraceEntry: {
            /** @description The hook. */
            hookId: string;
            /** @description Its name at the time. */
            name: string;
            /**
             * @description How it ran.
             * @enum {string}
             */
            mode: "async" | "sync" | "blocking";
            /** @description It was only traced, and changed nothing. */
            shadow: boolean;
            /**
             * @description What it said, or its `onFailure`. Null for a sync hook.
             * @enum {string|null}
             */
            verdict: "allow" | "mute" | "ask" | "block" | null;
            /** @description Its reason. */
            reason: string | null;
            /** @description What it changed. */
            changed: ("data" | "metadata" | "reply")[];
            /** @description Where, such as `data.content`: at most 20 for each. */
            paths: string[];
            /** @description How long it took. */
            durationMs: number;
            /** @description Why it failed. */
            error: string | null;
        };
        UpdateConnection: {
            /**
             * @description Unique in the tenant. Hooks refer to it by this.
             * @example claude
             */
            name?: string;
            /**
             * @description What it speaks.
             * @enum {string}
             */
            kind?: "anthropic" | "openai" | "openviking" | "mcp";
            /** @description What the service's own SDK takes. For `anthropic` and `openai`, null is the maker's own address. */
            baseUrl?: string | null;
            /** @description Never shown again: it reads as `[hidden]`. */
            apiKey?: string | null;
            /** @description Sent with each request. Their values are never shown again. */
            headers?: {
                [key: string]: string;
            };
        };
        UpdateHook: {
            /**
             * @description Unique in the tenant.
             * @example audit
             */
            name?: string;
            /**
             * @description What it does.
             * @enum {string}
             */
            kind?: "http";
            /** @description Merged into the stored config; null removes a field. */
            config?: {
                [key: string]: unknown;
            };
            /**
             * @description Types, or patterns such as `message.*` and `*`.
             * @example [
             *       "message.*"
             *     ]
             */
            events?: string[];
            /**
             * @description Whether the caller waits for it, and whether it decides. The default depends on the kind.
             * @enum {string}
             */
            mode?: "async" | "sync" | "blocking";
            /** @description Which events are delivered. */
            verdicts?: ("allow" | "mute" | "block")[];
            /** @description CEL over `type`, `sessionKey`, `data`, `metadata`, `reply` and `actor`. */
            filter?: string | null;
            /** @description Low runs first; then the oldest. */
            priority?: number;
            /** @description Run and trace it, but change nothing. Blocking hooks only. */
            shadow?: boolean;
            /** @description A disabled hook is not called and gets no new deliveries. */
            enabled?: boolean;
            /** @description A paused hook's deliveries wait. Not for blocking hooks. */
            paused?: boolean;
            /** @description Deliver each session's events one at a time, in order. Async hooks only. */
            ordered?: boolean;
            /** @description For one call: by default 5,000 when the caller waits, else 15,000. */
            timeoutMs?: number;
            /**
             * @description The verdict when it gives no answer. Blocking hooks only.
             * @enum {string|null}
             */
            onFailure?: "allow" | "block" | null;
            /** @description The waits between attempts; each gets up to 10% more. By default nine, over three days. */
            retryDelaysMs?: number[];
            /** @description The most attempts that workers, all together, have in flight. */
            concurrency?: number;
            /** @description The most attempts a second, over all workers. Async hooks only. */
            rateLimit?: number | null;
        };
        UpdateKey: {
            /**
             * @description What it is for. Events name it as their actor.
             * @example bot
             */
            name?: string;
            /** @description What it may do. */
            scopes?: ("events" | "read" | "manage" | "approve" | "device")[];
        };
        UpdateSettings: {
            /** @description False turns all hooks off: events are stored and allowed, and waiting deliveries wait. Default: `true`. */
            hooksEnabled?: boolean;
            /** @description How many days history is kept. Null: the installation's default. */
            retentionDays?: number | null;
        };
        UpdateTenant: {
            /** @description False turns all hooks off: events are stored and allowed, and waiting deliveries wait. */
            hooksEnabled?: boolean;
            /** @description How many days history is kept. Null: the installation's default. */
            retentionDays?: number | null;
            /**
             * @description For people to read.
             * @example Acme
             */
            name?: string;
            /** @description Your own id for it. Unique. */
            externalId?: string | number | null;
            /** @description How many events a second each api process takes from it. Null: the installation's default. */
            eventsPerSecond?: number | null;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    events_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                /** @description A type, or a pattern such as `message.*`. Notices are listed only when it names them. */
                type?: string;
                /** @description Only this session. */
                sessionKey?: string | number;
                /** @description Only this verdict. */
                verdict?: "allow" | "mute" | "ask" | "block";
                /** @description Received at or after this time. */
                since?: string;
                /** @description Received before this time. */
                until?: string;
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description EventPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventPage"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ingest_post: {
        parameters: {
            query?: {
                /** @description Run the blocking hooks, and store and deliver nothing. Default: `false`. */
                dryRun?: boolean;
            };
            header?: {
                /** @description Makes it safe to send the event again for 24 hours. */
                "Idempotency-Key"?: string;
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PostEvent"];
            };
        };
        responses: {
            /** @description EventAnswer */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventAnswer"];
                };
            };
            /** @description `invalid_json`, `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `idempotency_conflict` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `rate_limited` */
            429: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    ingest_postBatch: {
        parameters: {
            query?: {
                /** @description Run the blocking hooks, and store and deliver nothing. Default: `false`. */
                dryRun?: boolean;
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["PostBatch"];
            };
        };
        responses: {
            /** @description BatchAnswer */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BatchAnswer"];
                };
            };
            /** @description `invalid_json`, `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `rate_limited` */
            429: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    events_find: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Event */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Event"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    hooks_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description HookPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["HookPage"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    hooks_create: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CreateHook"];
            };
        };
        responses: {
            /** @description SavedHook */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedHook"];
                };
            };
            /** @description `invalid_json`, `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `already_exists`, `limit_reached` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    hooks_find: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Hook */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Hook"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    hooks_remove: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    hooks_update: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["UpdateHook"];
            };
        };
        responses: {
            /** @description SavedHook */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedHook"];
                };
            };
            /** @description `invalid_json`, `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `already_exists` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    hooks_rotateSecret: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["RotateSecret"];
            };
        };
        responses: {
            /** @description RotatedSecret */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RotatedSecret"];
                };
            };
            /** @description `invalid_json`, `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `limit_reached`, `wrong_state` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    hooks_test: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["TestEvent"];
            };
        };
        responses: {
            /** @description TestResult */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TestResult"];
                };
            };
            /** @description `invalid_json`, `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    hooks_replay: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Replay"];
            };
        };
        responses: {
            /** @description Queued */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Queued"];
                };
            };
            /** @description `invalid_json`, `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `wrong_state` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deliveries_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                /** @description Only to this hook. */
                hookId?: string;
                /** @description Only of this event. */
                eventId?: string;
                /** @description Only with this status. */
                status?: "held" | "pending" | "delivered" | "failed" | "cancelled";
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description DeliveryPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeliveryPage"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deliveries_find: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description DeliveryDetail */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeliveryDetail"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deliveries_retryFailed: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RetryFailed"];
            };
        };
        responses: {
            /** @description Queued */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Queued"];
                };
            };
            /** @description `invalid_json`, `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `wrong_state` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deliveries_retry: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description DeliveryDetail */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeliveryDetail"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `wrong_state` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    deliveries_cancel: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description DeliveryDetail */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeliveryDetail"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `wrong_state` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    sessions_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description SessionPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SessionPage"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    sessions_find: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description The session's id, or its sessionKey, percent-encoded. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Session */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Session"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    sessions_erase: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description The session's id, or its sessionKey, percent-encoded. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    sessions_listEvents: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description The session's id, or its sessionKey, percent-encoded. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description EventPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventPage"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    approvals_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                /** @description Only with this status. */
                status?: "pending" | "approved" | "denied" | "expired";
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description ApprovalPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApprovalPage"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    approvals_find: {
        parameters: {
            query?: {
                /** @description Answer once it is settled, or after this many seconds. Default: `0`. */
                wait?: number;
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description ApprovalDetail */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApprovalDetail"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    approvals_decide: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Decision"];
            };
        };
        responses: {
            /** @description ApprovalDetail */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApprovalDetail"];
                };
            };
            /** @description `invalid_json`, `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `wrong_state` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    connections_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description ConnectionPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConnectionPage"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    connections_create: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CreateConnection"];
            };
        };
        responses: {
            /** @description Connection */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Connection"];
                };
            };
            /** @description `invalid_json`, `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `already_exists`, `limit_reached` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    connections_find: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Connection */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Connection"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    connections_remove: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `wrong_state` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    connections_update: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["UpdateConnection"];
            };
        };
        responses: {
            /** @description Connection */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Connection"];
                };
            };
            /** @description `invalid_json`, `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `already_exists`, `wrong_state` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    keys_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description KeyPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KeyPage"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    keys_create: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CreateKey"];
            };
        };
        responses: {
            /** @description NewKey */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewKey"];
                };
            };
            /** @description `invalid_json`, `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `limit_reached` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    keys_find: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Key */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Key"];
                };
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    keys_revoke: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    keys_update: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["UpdateKey"];
            };
        };
        responses: {
            /** @description Key */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Key"];
                };
            };
            /** @description `invalid_json`, `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    settings_find: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Tenant */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tenant"];
                };
            };
            /** @description `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    settings_update: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["UpdateSettings"];
            };
        };
        responses: {
            /** @description Tenant */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tenant"];
                };
            };
            /** @description `invalid_json`, `invalid_request`, `tenant_required` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    tenants_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description TenantPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TenantPage"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    tenants_create: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CreateTenant"];
            };
        };
        responses: {
            /** @description NewTenant */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewTenant"];
                };
            };
            /** @description `invalid_json`, `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `already_exists` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    tenants_find: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Tenant */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tenant"];
                };
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    tenants_remove: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    tenants_update: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["UpdateTenant"];
            };
        };
        responses: {
            /** @description Tenant */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tenant"];
                };
            };
            /** @description `invalid_json`, `invalid_request` */
            400: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `not_found` */
            404: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `already_exists` */
            409: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `too_large` */
            413: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unsupported_media_type` */
            415: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    operations_alive: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Status */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Status"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    operations_ready: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Status */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Status"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
    operations_metrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Prometheus's text format. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            /** @description `unauthorized` */
            401: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `internal` */
            500: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `unavailable` */
            503: {
                headers: {
                    /** @description Seconds to wait. */
                    "Retry-After"?: number;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
        };
    };
}
