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
         * @description A page ends early once it holds 8 MiB. With `text`, one request searches at most 5,000 events and 8 MiB, so a page can be empty and still have a `nextCursor`.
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
         * @description A bad event is refused alone; the others are committed in order.
         */
        post: operations["ingest_postBatch"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/events/follow": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Follow new events
         * @description Gives each event after the cursor once, in the order of acceptance. One answer passes over at most 10,000 events and holds at most 8 MiB.
         */
        get: operations["events_follow"];
        put?: never;
        post?: never;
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
        /**
         * Erase an event
         * @description Removes it with its deliveries (also pending ones), its approval, the notices about it, the events and runs that hooks made of it, and the run whose input it is.
         */
        delete: operations["events_erase"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/events/{id}/payload": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an event as hooks receive it */
        get: operations["events_payload"];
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
    "/v1/hooks/options": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the kinds of hook and the known event types */
        get: operations["hookaids_options"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/hooks/backlogs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count each hook's pending deliveries */
        get: operations["hookaids_listBacklogs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/hooks/filter-preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Try a filter on recent events
         * @description It stores nothing.
         */
        post: operations["hookaids_previewFilter"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/chain": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the hooks of an event type in running order
         * @description Disabled hooks are listed in their places.
         */
        get: operations["chains_find"];
        /**
         * Reorder the hooks of an event type
         * @description It sets priorities in one change. A hook's priority holds for all of its types.
         */
        put: operations["chains_reorder"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/backtests": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Try a hook on stored events
         * @description It delivers nothing and changes nothing. It shows events, so the key needs `read` as well.
         */
        post: operations["backtests_run"];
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
         * @description Each that was given up starts its schedule again.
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
        /**
         * List sessions, the most lately active first
         * @description With `text`, one request searches at most 5,000, so a page can be empty and still have a `nextCursor`.
         */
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
         * @description Removes its events with their notices and deliveries (also pending ones), its runs and messages, and the memories learnt in it. By its key it still reaches those memories after retention has removed the session.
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
    "/v1/sessions/{id}/timeline": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a session's events and notices with their deliveries, newest first */
        get: operations["sessions_timeline"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/users/{userId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Erase a user
         * @description Removes their events, notices, approvals, deliveries, runs, messages and memories. A session that was only theirs goes whole; in a group only their part goes. Without `customerId` or `noCustomer`, it erases the user with that id under every customer too. It is safe to repeat, and an unknown user's counts are 0.
         */
        delete: operations["users_erase"];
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
    "/v1/approvals/{id}/lease": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Wait for a decision, and keep the approval open only meanwhile
         * @description It expires 5 seconds after the answer, or 2 after the caller hangs up, unless this is called again. For any key but the one that posted the event, and where a run or a message waits, this only waits.
         */
        post: operations["approvals_lease"];
        /**
         * Stop waiting for a decision
         * @description The approval expires at once, if this key could hold its lease. A decision that came first stands.
         */
        delete: operations["approvals_release"];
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
    "/v1/customers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List customers with their health, newest first
         * @description With `text`, one request searches at most 200,000, so a page can be empty and still have a `nextCursor`.
         */
        get: operations["customers_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/customers/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a customer */
        get: operations["customers_find"];
        /**
         * Make a customer, or change it
         * @description A field that is left out keeps its value, and null clears it. Sending the same again changes nothing.
         */
        put: operations["customers_save"];
        post?: never;
        /**
         * Erase a customer
         * @description Removes its endpoints, portal links, usage, events, deliveries, approvals, sessions, runs, messages and memories.
         */
        delete: operations["customers_erase"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/customers/{id}/endpoints": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a customer's endpoints */
        get: operations["endpoints_list"];
        put?: never;
        /** Add an endpoint */
        post: operations["endpoints_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/customers/{id}/endpoints/{endpointId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an endpoint */
        get: operations["endpoints_find"];
        put?: never;
        post?: never;
        /** Delete an endpoint, and cancel its waiting deliveries */
        delete: operations["endpoints_remove"];
        options?: never;
        head?: never;
        /**
         * Change an endpoint
         * @description It holds for every later event and attempt. `headers`, `oauth2` and `tls` are replaced whole.
         */
        patch: operations["endpoints_update"];
        trace?: never;
    };
    "/v1/customers/{id}/endpoints/{endpointId}/rotate-secret": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Give an endpoint a new signing secret */
        post: operations["endpoints_rotateSecret"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/customers/{id}/endpoints/{endpointId}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send a type's example to an endpoint
         * @description One attempt, whatever the filter says. Nothing is stored.
         */
        post: operations["endpoints_test"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/customers/{id}/endpoints/{endpointId}/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Deliver past events to an endpoint
         * @description Those of its customer's feed that fit its events and filter, whether or not it has had them.
         */
        post: operations["endpoints_replay"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/customers/{id}/endpoints/{endpointId}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Retry an endpoint's failures since a time
         * @description Those that were given up start their schedule again, and those that wait for a retry are tried now.
         */
        post: operations["endpoints_retryFailed"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/customers/{id}/deliveries": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the deliveries to a customer's endpoints, newest first */
        get: operations["customerlog_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/customers/{id}/deliveries/{deliveryId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a customer's delivery with its payload and attempts */
        get: operations["customerlog_find"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/customers/{id}/deliveries/{deliveryId}/retry": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Try a customer's delivery again now
         * @description Each call adds one attempt.
         */
        post: operations["customerlog_retry"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/customers/{id}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Poll a customer's feed
         * @description Gives each event after the cursor once, oldest first. One answer passes over at most 5,000 events and holds at most 8 MiB.
         */
        get: operations["customerlog_poll"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/customers/{id}/usage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a customer's exact counts by day, the latest first */
        get: operations["customerusage_byDay"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/customer-usage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List every customer's exact counts over a range of days
         * @description For billing. A customer with no usage is listed with zeros.
         */
        get: operations["customerusage_totals"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/customers/{id}/portal-links": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Make a link to a customer's portal
         * @description It also stops working when the key that made it is revoked, or loses the scope `manage`.
         */
        post: operations["portallinks_create"];
        /** Revoke all of a customer's portal links */
        delete: operations["portallinks_revokeAll"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/portal": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the portal's settings */
        get: operations["portalsettings_find"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Change the portal's name, logo or colour, or who may embed it
         * @description It holds from the next time that the page is loaded. `origins` is replaced whole.
         */
        patch: operations["portalsettings_update"];
        trace?: never;
    };
    "/v1/agent-names": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the agents that a run can name, without their settings */
        get: operations["agentnames_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/agents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List agents */
        get: operations["agents_list"];
        put?: never;
        /** Make an agent */
        post: operations["agents_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/agents/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an agent by id or name */
        get: operations["agents_find"];
        put?: never;
        post?: never;
        /** Delete an agent that no hook uses */
        delete: operations["agents_remove"];
        options?: never;
        head?: never;
        /**
         * Change an agent
         * @description It holds for runs posted after it.
         */
        patch: operations["agents_update"];
        trace?: never;
    };
    "/v1/agents/{id}/warm": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Fill the provider's cache with an agent's instructions and tools
         * @description Call it when the user starts to type. Repeats within a minute cost nothing, and report no usage.
         */
        post: operations["agents_warm"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List runs, newest first */
        get: operations["runs_list"];
        put?: never;
        /**
         * Start a run
         * @description Its input passes the hooks as a `message.receive` and a `message.generate`. Answers once the run is stored.
         */
        post: operations["runs_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/runs/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a run, or wait until it ends or needs a person
         * @description With only the scope `events`, a key reaches the runs that it made.
         */
        get: operations["runs_find"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/runs/{id}/stream": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Follow a run as server-sent events
         * @description With only the scope `events`, a key reaches the runs that it made.
         */
        get: operations["runs_stream"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/runs/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Cancel a run
         * @description With only the scope `events`, a key reaches the runs that it made.
         */
        post: operations["runs_cancel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/runs/{id}/plan": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Confirm a run's plan, as it is or edited
         * @description With only the scope `events`, a key reaches the runs that it made.
         */
        post: operations["runs_confirmPlan"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List messages, newest first */
        get: operations["messages_list"];
        put?: never;
        /**
         * Take a chat message through the five stages
         * @description Answers once it has ended, or it or one ahead of it needs a person, with 200 whatever the verdict.
         */
        post: operations["messages_post"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/messages/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a message, or wait until it ends or needs a person
         * @description With only the scope `events`, a key reaches the messages that it posted.
         */
        get: operations["messages_find"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tools": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the tenant's own tools */
        get: operations["tools_list"];
        put?: never;
        /**
         * Make a tool that agents call over HTTP
         * @description Only this answer shows its `secret`.
         */
        post: operations["tools_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/tools/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a tool, by id or name */
        get: operations["tools_find"];
        put?: never;
        post?: never;
        /** Delete a tool */
        delete: operations["tools_remove"];
        options?: never;
        head?: never;
        /**
         * Change a tool
         * @description A `url` on another host needs the headers again.
         */
        patch: operations["tools_update"];
        trace?: never;
    };
    "/v1/tool-catalog": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List every tool that an agent could name
         * @description Hookline's own, the tenant's own, its devices', and those of its MCP servers, which are asked for them.
         */
        get: operations["toolcatalog_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/schedules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List schedules */
        get: operations["schedules_list"];
        put?: never;
        /**
         * Make a schedule
         * @description Each firing raises `cron.execute`.
         */
        post: operations["schedules_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/schedules/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a schedule */
        get: operations["schedules_find"];
        put?: never;
        post?: never;
        /** Delete a schedule */
        delete: operations["schedules_remove"];
        options?: never;
        head?: never;
        /**
         * Change a schedule
         * @description A change of `cron`, `timezone` or `enabled` counts from now.
         */
        patch: operations["schedules_update"];
        trace?: never;
    };
    "/v1/commands": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the tenant's own commands */
        get: operations["commands_list"];
        put?: never;
        /**
         * Make a chat command
         * @description Only this answer shows the `secret` of an `http` command.
         */
        post: operations["commands_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/commands/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a command, by id or name */
        get: operations["commands_find"];
        put?: never;
        post?: never;
        /** Delete a command */
        delete: operations["commands_remove"];
        options?: never;
        head?: never;
        /**
         * Change a command
         * @description Its `kind` cannot be changed.
         */
        patch: operations["commands_update"];
        trace?: never;
    };
    "/v1/built-in-commands": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the commands that every tenant has */
        get: operations["builtincommands_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List memories, newest first */
        get: operations["memories_list"];
        put?: never;
        /** Add to a user's memory */
        post: operations["memories_create"];
        /**
         * Delete all of a user's memories
         * @description What OpenViking holds is not touched.
         */
        delete: operations["memories_removeOfUser"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Search a user's memory */
        post: operations["memories_search"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/memories/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a memory */
        get: operations["memories_find"];
        put?: never;
        post?: never;
        /** Delete a memory */
        delete: operations["memories_remove"];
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
    "/v1/connections/{id}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Test a connection
         * @description Asks the service something harmless. The answer is 200 whatever is found.
         */
        post: operations["connections_test"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/manifest": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Export the manifest
         * @description Defaults are left out and secrets hidden. Applying it changes nothing.
         */
        get: operations["manifest_export"];
        put?: never;
        /**
         * Apply a manifest
         * @description All of it, or nothing. A field that an entry leaves out returns to its default.
         */
        post: operations["manifest_apply"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/stats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the tenant's statistics over time
         * @description They lag by about a second. Percentiles are estimates, from a histogram.
         */
        get: operations["stats_find"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/usage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the tokens that each hook, agent and key used each day, the latest first */
        get: operations["usage_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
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
        /** Turn all hooks off or on, or set retention, the token budget or the bot's admins */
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
    "/v1/me": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Say whose key this is, and what it may do */
        get: operations["signins_me"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sign-in/links": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Make a one-time link that signs in to the dashboard with this key
         * @description It takes the key itself, so that a cookie cannot outlive its time.
         */
        post: operations["signins_link"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/sign-in": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Say whether this browser is signed in
         * @description For the dashboard: it needs the header `Hookline-Dashboard`, from the same origin.
         */
        get: operations["signins_state"];
        put?: never;
        /**
         * Exchange a key or a one-time link for a cookie
         * @description For the dashboard: it needs the header `Hookline-Dashboard`, from the same origin.
         */
        post: operations["signins_signIn"];
        /**
         * Sign out
         * @description For the dashboard: it needs the header `Hookline-Dashboard`, from the same origin.
         */
        delete: operations["signins_signOut"];
        options?: never;
        head?: never;
        patch?: never;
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
    "/v1/proxy/{connection}/chat/completions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Call OpenAI's chat completions through the hooks */
        post: operations["modelproxy_chatCompletions"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/proxy/{connection}/responses": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Call OpenAI's Responses through the hooks */
        post: operations["modelproxy_responses"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/proxy/{connection}/v1/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Call Anthropic's Messages through the hooks */
        post: operations["modelproxy_messages"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/proxy/{connection}/responses/input_tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Count the tokens of a request to Responses, as the hooks would leave it */
        post: operations["modelproxy_countInputTokens"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/proxy/{connection}/v1/messages/count_tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Count the tokens of a request to Messages, as the hooks would leave it */
        post: operations["modelproxy_countTokens"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/proxy/{connection}/embeddings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Call OpenAI's embeddings with texts that have passed a dry run */
        post: operations["modelproxy_embeddings"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/proxy/{connection}/models": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List an OpenAI connection's models */
        get: operations["modelproxy_openAiModels"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/proxy/{connection}/models/{model}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get one model of an OpenAI connection */
        get: operations["modelproxy_openAiModel"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/proxy/{connection}/v1/models": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List an Anthropic connection's models */
        get: operations["modelproxy_anthropicModels"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/proxy/{connection}/v1/models/{model}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get one model of an Anthropic connection */
        get: operations["modelproxy_anthropicModel"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/proxy/{connection}/mcp": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Follow an MCP server's stream
         * @description With `Last-Event-ID`, resumes a stream that was cut off.
         */
        get: operations["mcp_listen"];
        put?: never;
        /**
         * Send messages to an MCP server
         * @description MCP's Streamable HTTP, with calls and results passing the hooks.
         */
        post: operations["mcp_post"];
        /**
         * End a session with an MCP server
         * @description The status is that of the server.
         */
        delete: operations["mcp_end"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/adapters/claude-code": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Answer Claude Code's HTTP hook
         * @description Waits for the approval if a hook asks for one. What cannot be judged is a 200 that blocks it. The event `hookline.check` only tries the key, and is not recorded.
         */
        post: operations["adapters_claudeCode"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/adapters/opencode": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Answer Hookline's OpenCode plugin
         * @description Waits for the approval if a hook asks for one. What cannot be judged is a 200 that blocks it. The event `hookline.check` only tries the key, and is not recorded.
         */
        post: operations["adapters_opencode"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/adapters/codex": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Answer a hook of Codex
         * @description Waits for the approval if a hook asks for one. What cannot be judged is a 200 that blocks it. The event `hookline.check` only tries the key, and is not recorded.
         */
        post: operations["adapters_codex"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/adapters/gemini": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Answer a hook of Gemini CLI
         * @description Waits for the approval if a hook asks for one. What cannot be judged is a 200 that blocks it. The event `hookline.check` only tries the key, and is not recorded.
         */
        post: operations["adapters_gemini"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/adapters/copilot": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Answer a hook of Copilot CLI
         * @description Waits for the approval if a hook asks for one. What cannot be judged is a 200 that blocks it. The event `hookline.check` only tries the key, and is not recorded.
         */
        post: operations["adapters_copilot"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/adapters/litellm/beta/litellm_basic_guardrail_api": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Answer LiteLLM's generic guardrail
         * @description Waits for the approval if a hook asks for one. What cannot be judged is a 200 that blocks it.
         */
        post: operations["litellm_guardrail"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/adapters/mcp": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Judge a local MCP server's message
         * @description For `hookline mcp`. If a hook asks for approval, the answer begins at once with the header `Hookline-Waiting`, and ends when someone has decided.
         */
        post: operations["mcp_judge"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/channels": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List channels */
        get: operations["channels_list"];
        put?: never;
        /**
         * Link a chat platform
         * @description It connects in the background; `state` says how that goes.
         */
        post: operations["channels_create"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/channels/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a channel */
        get: operations["channels_find"];
        put?: never;
        post?: never;
        /** Delete a channel, and cancel what it has yet to send */
        delete: operations["channels_remove"];
        options?: never;
        head?: never;
        /**
         * Change a channel
         * @description A new address in `config` needs the secrets again.
         */
        patch: operations["channels_update"];
        trace?: never;
    };
    "/v1/channels/{id}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Test a channel
         * @description Connects now, and writes to no chat. The answer is 200 whatever is found.
         */
        post: operations["channels_test"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/channels/{id}/webhook": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Take a platform's report
         * @description For the platform to call. It takes no key: the channel's secret proves the sender.
         */
        post: operations["channels_report"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/devices/pairings": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Make a pairing code */
        post: operations["devices_createPairing"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/devices/pair": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Exchange a pairing code for a key */
        post: operations["devices_pair"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/devices": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List devices */
        get: operations["devices_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/devices/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a device */
        get: operations["devices_find"];
        put?: never;
        post?: never;
        /**
         * Delete a device
         * @description Its socket closes and its context goes. A key that pairing made is revoked with its last device.
         */
        delete: operations["devices_remove"];
        options?: never;
        head?: never;
        /** Rename a device */
        patch: operations["devices_update"];
        trace?: never;
    };
    "/v1/devices/{id}/context": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a device's context, or wait for it to change */
        get: operations["devices_context"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/devices/{id}/context/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the latest changes of a device's context */
        get: operations["devices_history"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/event-types": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the event types of the catalog, by name
         * @description A page ends early at 2 MiB, so follow `nextCursor`.
         */
        get: operations["eventtypes_list"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/event-types/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get an event type */
        get: operations["eventtypes_find"];
        /**
         * Add an event type to the catalog, or replace it
         * @description A field that is left out gets its default. Sending the same again changes nothing.
         */
        put: operations["eventtypes_save"];
        post?: never;
        /**
         * Remove an event type from the catalog
         * @description Customers get no later event of that type. It can still be posted, and hooks still get it.
         */
        delete: operations["eventtypes_remove"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v1/event-types/import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Import event types from an OpenAPI document
         * @description All of them, or none. It deletes nothing, and leaves `enforce` as it is.
         */
        post: operations["eventtypes_import"];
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
        AdapterHooks: {
            /** @description False when the tenant's hooks are switched off. */
            enabled: boolean;
            /** @description The types of prompts, answers and tool calls that a blocking hook is on. */
            blocking: string[];
        };
        Agent: {
            /**
             * @description Unique in the tenant. Runs and hooks refer to it by this.
             * @example helper
             */
            name: string;
            /** @description The name of an `anthropic` or `openai` connection. */
            connection: string;
            /** @description The provider's name for the model. */
            model: string;
            /** @description The system prompt. */
            instructions: string;
            /** @description Names, or patterns with `*`, of the tools that it may use. */
            tools: string[];
            /** @description How often a run may ask the model what to do. */
            maxIterations: number;
            /** @description For one answer of the model. */
            maxTokens: number;
            /** @description History and tool results are cut to keep a request within this. */
            contextTokens: number;
            /** @description A run that has used this many tokens fails before it asks again. */
            tokenBudget: number | null;
            /** @description How long a run may work. Waiting does not count. */
            timeBudgetMs: number;
            /**
             * @description How hard the model thinks first. Null: the model's default.
             * @enum {string|null}
             */
            thinking: "low" | "medium" | "high" | null;
            /** @description Classify each input first: small talk gets no tools, and a complex task a plan. */
            routing: boolean;
            /** @description Check each answer, and send it back once if it falls short. */
            reflection: boolean;
            /** @description Use and add to the memory of each run's user. */
            memory: boolean;
            /** @description The name of an `openai` or `openviking` connection that searches memory by meaning. */
            memoryConnection: string | null;
            /** @description The model that makes embeddings, with a `memoryConnection` of the kind `openai`. */
            embeddingModel: string | null;
            /** @description With OpenViking: the same as that of the hook that feeds it. */
            speakerPrefix: string;
            /** @description Starts with `agt_`. */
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
        AgentCommandConfig: {
            /** @description The name of the agent that answers. */
            agent: string;
            /** @description What it is asked, with placeholders. Default: `"{{text}}"`. */
            input?: string;
        };
        AgentConfig: {
            /**
             * @description The agent's name.
             * @example helper
             */
            agent: string;
            /**
             * @description What to do. `{{data.content}}` refers to part of the event; `{{event}}` or `$ARGUMENTS` to all.
             * @example Find out what went wrong in {{data}}, and sum it up.
             */
            task: string;
        };
        AgentHookEvent: {
            /**
             * @description The program's own name for the event.
             * @example PreToolUse
             */
            hook_event_name: string;
            /** @description With the program's name before it, the session key. */
            session_id?: string;
            /** @description The folder that relative paths start from. */
            cwd?: string;
            /**
             * @description On events about a tool.
             * @example Bash
             */
            tool_name?: string;
            /**
             * @description The tool's own input.
             * @example {
             *       "command": "ls"
             *     }
             */
            tool_input?: unknown;
        };
        AgentName: {
            /** @description Starts with `agt_`. */
            id: string;
            /** @description What a run gives as `agent`. */
            name: string;
        };
        AgentNamePage: {
            /** @description One page. */
            items: components["schemas"]["AgentName"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        AgentPage: {
            /** @description One page. */
            items: components["schemas"]["Agent"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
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
            /** @description Present if it belongs to a customer. */
            customerId?: string;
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
             * @description When it lapses, unless its caller stops waiting first.
             */
            expiresAt: string;
            /**
             * Format: date-time
             * @description When it was opened.
             */
            createdAt: string;
            /** @description In a list: what waits. The largest events lack it, once a page's events pass 8 MiB together. */
            preview?: components["schemas"]["ApprovalPreview"];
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
            /** @description Present if it belongs to a customer. */
            customerId?: string;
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
             * @description When it lapses, unless its caller stops waiting first.
             */
            expiresAt: string;
            /**
             * Format: date-time
             * @description When it was opened.
             */
            createdAt: string;
            /** @description In a list: what waits. The largest events lack it, once a page's events pass 8 MiB together. */
            preview?: components["schemas"]["ApprovalPreview"];
            /** @description The event. While it is pending, an approver gets it with no `recordOnly` mask. */
            event: components["schemas"]["Event"];
        };
        ApprovalPage: {
            /** @description One page. */
            items: components["schemas"]["Approval"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        ApprovalPreview: {
            /** @description Who raised the event. A run has its agent's name. */
            actor: components["schemas"]["Actor"];
            /** @description The tool that the event names. */
            toolName: string | null;
            /** @description The start of the tool's input, or else of the event's data, as stored JSON text. */
            excerpt: string;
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
            /** @description What a delivery's attempt sent, or tried to. Only an `http` hook has it. */
            request?: components["schemas"]["SentRequest"];
        };
        Backlog: {
            /** @description The hook. */
            hookId: string;
            /** @description Its pending deliveries, counted up to 10000. */
            pending: number;
            /**
             * Format: date-time
             * @description When the oldest of them was made.
             */
            oldestAt: string;
        };
        Backlogs: {
            /** @description The hooks that have pending deliveries. */
            items: components["schemas"]["Backlog"][];
        };
        Backtest: {
            /** @description Events looked at: those in the range whose type the hook subscribes to. */
            scanned: number;
            /** @description Those that its filter matched, or could not be judged on. */
            matched: number;
            /** @description What a blocking hook said. A failure counts as its `onFailure`. */
            verdicts: components["schemas"]["VerdictCounts"];
            /** @description Events that it would change or mask. */
            changed: number;
            /** @description Events on which it or its filter failed. */
            failed: number;
            /** @description Matched events on which its verdict differs from the stored one. */
            different: number;
            /** @description Events that an async or sync hook would be sent. */
            delivered: number;
            /** @description The newest few of each. */
            examples: components["schemas"]["BacktestExamples"];
            /** @description What saving the draft would warn of. */
            warnings: string[];
            /** @description Pass it as `cursor` to go on. Null if no older event is in the range. */
            nextCursor: string | null;
        };
        BacktestExample: {
            /** @description The stored event. */
            eventId: string;
            /** @description Its type. */
            type: string;
            /**
             * @description The verdict that it has.
             * @enum {string}
             */
            storedVerdict: "allow" | "mute" | "ask" | "block";
            /**
             * @description The hook's verdict. Null unless it is blocking.
             * @enum {string|null}
             */
            verdict: "allow" | "mute" | "ask" | "block" | null;
            /** @description The hook's reason. */
            reason: string | null;
            /** @description Why the hook or its filter failed. */
            error: string | null;
            /** @description The first 20 paths that would change. */
            paths: string[];
            /** @description Its `data`, `metadata` and `reply`. A long part is a text that quotes some of it. */
            before: {
                [key: string]: unknown;
            };
            /** @description The same, as it would be stored. Null if nothing would change. */
            after: {
                [key: string]: unknown;
            } | null;
        };
        BacktestExamples: {
            /** @description Allowed. */
            allow: components["schemas"]["BacktestExample"][];
            /** @description Muted. */
            mute: components["schemas"]["BacktestExample"][];
            /** @description Sent for approval. */
            ask: components["schemas"]["BacktestExample"][];
            /** @description Blocked. */
            block: components["schemas"]["BacktestExample"][];
            /** @description Changed or masked. */
            changed: components["schemas"]["BacktestExample"][];
            /** @description The hook or its filter failed. */
            failed: components["schemas"]["BacktestExample"][];
            /** @description Given another verdict than the stored one. */
            different: components["schemas"]["BacktestExample"][];
            /** @description Delivered. */
            delivered: components["schemas"]["BacktestExample"][];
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
            /** @description The customer whom it belongs to. An unknown id makes the customer. */
            customerId?: string | number;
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
        BuiltInCommand: {
            /** @description What follows the `/`. */
            name: string;
            /** @description What `/help` says of it. */
            description: string;
            /** @description Its arguments. */
            usage: string;
            /**
             * @description The least level that may run it in a private chat.
             * @enum {string}
             */
            level: "user" | "group_admin" | "group_owner" | "admin" | "owner";
            /**
             * @description Likewise, in a group.
             * @enum {string}
             */
            groupLevel: "user" | "group_admin" | "group_owner" | "admin" | "owner";
        };
        BuiltInCommands: {
            /** @description In the order of `/help`. */
            items: components["schemas"]["BuiltInCommand"][];
        };
        CardConfig: {
            /** @description A reply with more characters than this is drawn. Default: `500`. */
            threshold?: number;
            /** @description Only replies from these sources are drawn. Empty: all. */
            sources?: ("command" | "task" | "plugin" | "ai")[];
            /**
             * @description The colours. Default: `"light"`.
             * @enum {string}
             */
            theme?: "light" | "dark";
            /** @description In pixels. Default: `720`. */
            width?: number;
            /** @description Of plain text, in pixels. Default: `18`. */
            fontSize?: number;
            /** @description A reply that needs more pixels than this goes as text. Default: `4000`. */
            maxHeight?: number;
            /** @description A small line at the bottom, such as the bot's name. */
            footer?: string;
        };
        CatalogTool: {
            /** @description What an agent's `tools` lists, and hooks see as `toolName`. */
            name: string;
            /** @description What the model is told of it. */
            description: string;
            /**
             * @description Hookline's own, the tenant's own, an MCP server's, or that of one or more devices.
             * @enum {string}
             */
            source: "server" | "http" | "mcp" | "device";
            /** @description The MCP connection that offers it. */
            connection: string | null;
            /**
             * @description What sort of tool it is.
             * @enum {string}
             */
            category: "browser" | "local" | "plan" | "system";
            /** @description It may run in `ask` mode. */
            readOnly: boolean;
        };
        Chain: {
            /** @description They decide, in this order. */
            blocking: components["schemas"]["Hook"][];
            /** @description They follow in this order, while the caller waits. */
            sync: components["schemas"]["Hook"][];
            /** @description They run side by side in the workers. */
            async: components["schemas"]["Hook"][];
            /**
             * Format: date-time
             * @description When one of its blocking or sync hooks was last changed.
             */
            updatedAt: string | null;
        };
        Channel: {
            /**
             * @description Unique in the tenant.
             * @example support
             */
            name: string;
            /**
             * @description The chat platform.
             * @enum {string}
             */
            kind: "onebot" | "telegram";
            /** @description As its platform defines it. Secrets are never shown again: they read as `[hidden]`. */
            config: {
                [key: string]: unknown;
            } | components["schemas"]["OneBotConfig"] | components["schemas"]["TelegramConfig"];
            /** @description The name of the agent that answers when no hook or command does. */
            agent: string | null;
            /** @description The platform's ids of the users with the level `owner`. */
            owners: (string | number)[];
            /** @description Likewise, for the level `admin`. */
            admins: (string | number)[];
            /**
             * @description Whose messages may lead to tools with side effects. `listed`: the channel's owners and admins, and the users that a whitelist names.
             * @enum {string}
             */
            toolsFor: "listed" | "everyone";
            /** @description What is said to a disabled channel is never answered. Replies that it had yet to send wait. */
            enabled: boolean;
            /** @description The most outgoing messages a second, over all workers. Null: the platform's usual rate. */
            rateLimit: number | null;
            /** @description Starts with `chn_`. */
            id: string;
            /** @description The `hookId` of its outgoing messages among the deliveries. */
            hookId: string;
            /** @description How it stands with its platform. */
            state: components["schemas"]["ChannelState"];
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
        ChannelBot: {
            /** @description The bot's own user id. */
            id: string;
            /** @description The name by which it is mentioned. */
            username?: string;
        };
        ChannelPage: {
            /** @description One page. */
            items: components["schemas"]["Channel"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        ChannelState: {
            /**
             * @description How messages come in.
             * @enum {string}
             */
            transport: "webhook" | "socket" | "polling";
            /** @description Where on this server the platform reports. Null with polling. */
            path: string | null;
            /** @description Its socket is open; or the platform answered Hookline's last call to connect or poll. */
            connected: boolean;
            /** @description It is enabled, and cannot connect or cannot send. `lastError` says why. */
            failing: boolean;
            /** @description Only the platform can have sent what it accepts. */
            verified: boolean;
            /** @description Who the platform says the bot is. */
            bot: components["schemas"]["ChannelBot"] | null;
            /** @description Why it could not connect, poll, take a message or send one. */
            lastError: string | null;
            /**
             * Format: date-time
             * @description When that was.
             */
            lastErrorAt: string | null;
        };
        ClaudeCodeAnswer: {
            /**
             * @description Stops a prompt, a stop or a change of settings.
             * @enum {string}
             */
            decision?: "block";
            /** @description Why it was blocked. */
            reason?: string;
            /** @description Shown to the user. */
            systemMessage?: string;
            /** @description False ends the turn, where an output cannot be replaced. */
            continue?: boolean;
            /** @description Why the turn was ended. */
            stopReason?: string;
            /** @description The permission decision, rewrites and context. */
            hookSpecificOutput?: {
                [key: string]: unknown;
            };
        };
        Command: {
            /**
             * @description What follows the `/`: letters of any script, digits, `_` and `-`. Case and width do not count.
             * @example weather
             */
            name: string;
            /** @description Other names for it. */
            aliases: string[];
            /** @description What `/help` says of it. */
            description: string;
            /**
             * @description Its arguments, for `/help`.
             * @example <city>
             */
            usage: string;
            /**
             * @description The least level that may run it.
             * @enum {string}
             */
            level: "user" | "group_admin" | "group_owner" | "admin" | "owner";
            /** @description False: it counts as unknown. */
            enabled: boolean;
            /**
             * @description What it does.
             * @enum {string}
             */
            kind: "text" | "script" | "http" | "agent" | "speech";
            /** @description As its kind defines it. */
            config: {
                [key: string]: unknown;
            } | components["schemas"]["TextCommandConfig"] | components["schemas"]["ScriptCommandConfig"] | components["schemas"]["HttpCommandConfig"] | components["schemas"]["AgentCommandConfig"] | components["schemas"]["SpeechCommandConfig"];
            /** @description Starts with `cmd_`. */
            id: string;
            /** @description What signs the calls of an `http` command. Shown only when it is made. */
            secret?: string;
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
        CommandHookAnswer: {
            /**
             * @description `block` for Codex, and `deny` for Gemini CLI.
             * @enum {string}
             */
            decision?: "block" | "deny";
            /** @description Why it was blocked. The model reads this in place of a tool's output. */
            reason?: string;
            /** @description Shown to the user. */
            systemMessage?: string;
            /** @description The permission decision, rewrites and context. */
            hookSpecificOutput?: {
                [key: string]: unknown;
            };
        };
        CommandPage: {
            /** @description One page. */
            items: components["schemas"]["Command"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        ConfirmPlan: {
            /** @description Replaces the goal. */
            goal?: string;
            /** @description Replaces the steps. */
            steps?: components["schemas"]["PlanStepInput"][];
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
            /** @description For `mcp`: the longest that a call of a tool may take, however much progress it reports. Unset: 10 minutes. */
            timeoutMs: number | null;
            /** @description For `mcp`: the longest that a call may go with no result and no progress. Unset: 30 seconds. */
            idleTimeoutMs: number | null;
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
        ConnectionTest: {
            /** @description Whether the service answered as one of its kind does. */
            ok: boolean;
            /** @description What was found, and what to do about it. */
            detail: string;
            /** @description How long the test took. */
            durationMs: number;
        };
        ContextChange: {
            /** @description Its kind, then ":" and its target, as the hooks left it. Only its kind while it is withheld. */
            id: string;
            /**
             * @description As the device last said.
             * @enum {string}
             */
            state: "disconnected" | "connecting" | "connected" | "error";
            /** @description Why it is in the state `error`. */
            error: string | null;
            /** @description The hooks did not let this change through, so it has no data. */
            withheld: boolean;
            /**
             * Format: date-time
             * @description When it changed.
             */
            changedAt: string;
            /** @description What it sees, as the hooks left it. */
            data: unknown;
            /** @description Its `context.changed` event. */
            eventId: string;
        };
        ContextChangePage: {
            /** @description One page. */
            items: components["schemas"]["ContextChange"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        CopilotAnswer: {
            /**
             * @description Stops a prompt, a tool's output or a stop.
             * @enum {string}
             */
            decision?: "block";
            /** @description Why it was blocked. */
            reason?: string;
            /**
             * @description On a tool call. `allow` if a person approved it.
             * @enum {string}
             */
            permissionDecision?: "allow" | "deny";
            /** @description Why the call was denied, or who approved it. */
            permissionDecisionReason?: string;
            /** @description The tool's input, if a hook changed it. */
            modifiedArgs?: unknown;
            /** @description The tool's output, if a hook changed it. */
            modifiedResult?: {
                [key: string]: unknown;
            };
            /** @description The prompt, if a hook changed it. */
            modifiedPrompt?: string;
            /** @description Text for the model. */
            additionalContext?: string;
            /** @description Shown to the user by Hookline's command hook. */
            systemMessage?: string;
        };
        CreateAgent: {
            /**
             * @description Unique in the tenant. Runs and hooks refer to it by this.
             * @example helper
             */
            name: string;
            /** @description The name of an `anthropic` or `openai` connection. */
            connection: string;
            /** @description The provider's name for the model. */
            model: string;
            /** @description The system prompt. */
            instructions?: string;
            /** @description Names, or patterns with `*`, of the tools that it may use. Default: `[]`. */
            tools?: string[];
            /** @description How often a run may ask the model what to do. Default: `20`. */
            maxIterations?: number;
            /** @description For one answer of the model. Default: `4096`. */
            maxTokens?: number;
            /** @description History and tool results are cut to keep a request within this. Default: `100000`. */
            contextTokens?: number;
            /** @description A run that has used this many tokens fails before it asks again. */
            tokenBudget?: number | null;
            /** @description How long a run may work. Waiting does not count. Default: `1800000`. */
            timeBudgetMs?: number;
            /**
             * @description How hard the model thinks first. Null: the model's default.
             * @enum {string|null}
             */
            thinking?: "low" | "medium" | "high" | null;
            /** @description Classify each input first: small talk gets no tools, and a complex task a plan. Default: `false`. */
            routing?: boolean;
            /** @description Check each answer, and send it back once if it falls short. Default: `false`. */
            reflection?: boolean;
            /** @description Use and add to the memory of each run's user. Default: `true`. */
            memory?: boolean;
            /** @description The name of an `openai` or `openviking` connection that searches memory by meaning. */
            memoryConnection?: string | null;
            /** @description The model that makes embeddings, with a `memoryConnection` of the kind `openai`. */
            embeddingModel?: string | null;
            /** @description With OpenViking: the same as that of the hook that feeds it. */
            speakerPrefix?: string;
        };
        CreateBacktest: {
            /**
             * Format: date-time
             * @description Only events received at or after this time.
             */
            since?: string;
            /**
             * Format: date-time
             * @description Only events received before this time. Default: `"now"`.
             */
            until?: string;
            /** @description Only this type, or a pattern such as `message.*`. */
            type?: string;
            /** @description Only this session. */
            sessionKey?: string | number;
            /** @description Only this customer's. It also says whose session `sessionKey` means. */
            customerId?: string | number;
            /** @description The `nextCursor` of the request before, to go on from there. */
            cursor?: string;
            /** @description A saved hook, whatever its state. Give this or `hook`. */
            hookId?: string;
            /** @description A draft, which is not saved. */
            hook?: components["schemas"]["CreateHook"];
            /** @description Stop after this many matching events. A blocking hook that calls out needs it, and allows 1000. */
            sample?: number;
        };
        CreateChannel: {
            /**
             * @description Unique in the tenant.
             * @example support
             */
            name: string;
            /**
             * @description The chat platform.
             * @enum {string}
             */
            kind: "onebot" | "telegram";
            /** @description As its platform defines it. Secrets are never shown again: they read as `[hidden]`. */
            config?: {
                [key: string]: unknown;
            } | components["schemas"]["OneBotConfig"] | components["schemas"]["TelegramConfig"];
            /** @description The name of the agent that answers when no hook or command does. */
            agent?: string | null;
            /** @description The platform's ids of the users with the level `owner`. Default: `[]`. */
            owners?: (string | number)[];
            /** @description Likewise, for the level `admin`. Default: `[]`. */
            admins?: (string | number)[];
            /**
             * @description Whose messages may lead to tools with side effects. `listed`: the channel's owners and admins, and the users that a whitelist names. Default: `"listed"`.
             * @enum {string}
             */
            toolsFor?: "listed" | "everyone";
            /** @description What is said to a disabled channel is never answered. Replies that it had yet to send wait. Default: `true`. */
            enabled?: boolean;
            /** @description The most outgoing messages a second, over all workers. Null: the platform's usual rate. */
            rateLimit?: number | null;
        };
        CreateCommand: {
            /**
             * @description What follows the `/`: letters of any script, digits, `_` and `-`. Case and width do not count.
             * @example weather
             */
            name: string;
            /** @description Other names for it. */
            aliases?: string[];
            /** @description What `/help` says of it. */
            description?: string;
            /**
             * @description Its arguments, for `/help`.
             * @example <city>
             */
            usage?: string;
            /**
             * @description The least level that may run it. Default: `"user"`.
             * @enum {string}
             */
            level?: "user" | "group_admin" | "group_owner" | "admin" | "owner";
            /** @description False: it counts as unknown. Default: `true`. */
            enabled?: boolean;
            /**
             * @description What it does.
             * @enum {string}
             */
            kind: "text" | "script" | "http" | "agent" | "speech";
            /** @description As its kind defines it. */
            config: {
                [key: string]: unknown;
            } | components["schemas"]["TextCommandConfig"] | components["schemas"]["ScriptCommandConfig"] | components["schemas"]["HttpCommandConfig"] | components["schemas"]["AgentCommandConfig"] | components["schemas"]["SpeechCommandConfig"];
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
            /** @description For `mcp`: the longest that a call of a tool may take, however much progress it reports. Unset: 10 minutes. */
            timeoutMs?: number | null;
            /** @description For `mcp`: the longest that a call may go with no result and no progress. Unset: 30 seconds. */
            idleTimeoutMs?: number | null;
        };
        CreateEndpoint: {
            /** @description Where each event is posted. */
            url: string;
            /** @description Types of the catalog, or patterns such as `order.*`. `*` is every type in the catalog. Default: `["*"]`. */
            events?: string[];
            /** @description For people to read. */
            description?: string | null;
            /** @description CEL over `type`, `sessionKey` and `data`. */
            filter?: string | null;
            /** @description A disabled endpoint is not called and gets no new deliveries. Default: `true`. */
            enabled?: boolean;
            /** @description A paused endpoint's deliveries wait. Default: `false`. */
            paused?: boolean;
            /** @description Deliver each session's events one at a time, in order. Default: `false`. */
            ordered?: boolean;
            /** @description The most attempts a second. */
            rateLimit?: number | null;
            /** @description The most attempts in flight. Default: `1000`. */
            concurrency?: number;
            /** @description For one attempt. Default: `15000`. */
            timeoutMs?: number;
            /** @description The waits between attempts; each gets up to 10% more. By default nine, over three days. */
            retryDelaysMs?: number[];
            /**
             * @description How requests are signed: with a shared secret, or with a key pair whose private half stays here. Default: `"hmac"`.
             * @enum {string}
             */
            signature?: "hmac" | "ed25519";
            /** @description OAuth 2 client credentials, for a bearer token that is sent with each request. */
            oauth2?: components["schemas"]["OAuth2Config"] | null;
            /** @description A client certificate, a private authority, or both. */
            tls?: components["schemas"]["TlsConfig"] | null;
            /** @description Headers to send with each request. Their values are never shown again, and `[hidden]` keeps one. */
            headers?: {
                [key: string]: string;
            };
            /**
             * Format: password
             * @description The signing secret, or for Ed25519 the private key. One is made if you give none.
             */
            secret?: string;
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
            kind: "http" | "openviking" | "prompt" | "rule" | "script" | "agent" | "whitelist" | "reaction" | "echo" | "card";
            /** @description As its kind defines it. */
            config?: {
                [key: string]: unknown;
            } | components["schemas"]["HttpConfig"] | components["schemas"]["OpenVikingConfig"] | components["schemas"]["PromptConfig"] | components["schemas"]["RuleConfig"] | components["schemas"]["ScriptConfig"] | components["schemas"]["AgentConfig"] | components["schemas"]["WhitelistConfig"] | components["schemas"]["ReactionConfig"] | components["schemas"]["EchoConfig"] | components["schemas"]["CardConfig"];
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
            /** @description CEL over `type`, `sessionKey`, `customerId`, `data`, `metadata`, `reply` and `actor`. */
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
            /** @description The most attempts that workers, all together, have in flight. Default: `1000`. */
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
            scopes: ("events" | "read" | "manage" | "approve" | "device" | "proxy" | "adapter")[];
        };
        CreateMemory: {
            /**
             * @description The `metadata.userId` of their runs.
             * @example 42
             */
            userId: string | number;
            /** @description The customer whose user it is. An unknown id makes the customer. */
            customerId?: string | number;
            /**
             * @description Unset: `profile` with a key, else `memory`.
             * @enum {string}
             */
            kind?: "profile" | "memory" | "knowledge";
            /** @description Names a fact of the profile, and replaces the one with that key. */
            key?: string;
            /**
             * @description What to remember. In a profile, at most 300 characters.
             * @example Is allergic to peanuts.
             */
            text: string;
        };
        CreatePairing: {
            /** @description For the device and its key. Unset: its own name. */
            name?: string;
            /** @description Of its key, which always has `device`. Add `events` and `approve`, if you have them, to chat from it. Default: `["device"]`. */
            scopes?: ("device" | "events" | "approve")[];
        };
        CreatePortalLink: {
            /** @description How long it works. Default: `3600000`. */
            expiresInMs?: number;
            /** @description It can change, test and send nothing. Default: `false`. */
            readOnly?: boolean;
        };
        CreateRun: {
            /**
             * @description The agent's name.
             * @example helper
             */
            agent: string;
            /**
             * @description Text, or a list of text and image parts.
             * @example What is new today?
             */
            input: string | unknown[];
            /** @description Runs of one session take turns and see its history. Unset: a session named by the run's id. */
            sessionKey?: string | number;
            /** @description The customer whom it belongs to. An unknown id makes the customer. */
            customerId?: string | number;
            /**
             * @description `ask` only looks things up. `plan` waits for its plan to be confirmed. Default: `"agent"`.
             * @enum {string}
             */
            mode?: "agent" | "ask" | "plan";
            /** @description Text for the model, or a list of texts. */
            context?: string | string[];
            /** @description On every event of the run. `userId` says whose memory it has. */
            metadata?: {
                [key: string]: unknown;
            };
            /** @description The device whose context and tools the run gets. The key needs `manage`, or must be that of the device. */
            deviceId?: string;
        };
        CreateSchedule: {
            /**
             * @description Unique in the tenant. Its events have it as `actor.name`.
             * @example morning
             */
            name: string;
            /**
             * @description Five fields, six with seconds first, or a name such as `@daily`.
             * @example 30 9 * * MON-FRI
             */
            cron: string;
            /** @description An IANA time zone, such as `Europe/Berlin`. Default: `"UTC"`. */
            timezone?: string;
            /** @description The data of its events. Default: `{}`. */
            data?: unknown;
            /** @description The metadata of its events. Default: `{}`. */
            metadata?: {
                [key: string]: unknown;
            };
            /** @description The session of its events. */
            sessionKey?: string | number | null;
            /** @description A disabled one does not fire, and makes up for nothing. Default: `true`. */
            enabled?: boolean;
        };
        CreateTenant: {
            /** @description False turns all hooks off: events are stored and allowed, and waiting deliveries wait. Default: `true`. */
            hooksEnabled?: boolean;
            /** @description How many days history is kept. The admin's value is a ceiling. Null: the default, which is the ceiling if there is one. */
            retentionDays?: number | null;
            /** @description How many tokens its hooks may use each day in UTC, input and output together. The admin's value is a ceiling. Null: the ceiling, or no limit. */
            dailyTokenBudget?: number | null;
            /** @description The `userId`s that have the level `owner` in posted messages. */
            botOwners?: (string | number)[];
            /** @description The `userId`s that have the level `admin` in posted messages. */
            botAdmins?: (string | number)[];
            /**
             * @description For people to read.
             * @example Acme
             */
            name: string;
            /** @description Your own id for it. Unique. */
            externalId?: string | number | null;
            /** @description How many events a second each api process takes from it. Null: the installation's default. */
            eventsPerSecond?: number | null;
            /** @description Lets its hooks, tools, commands, connections and channels reach loopback. It counts only in a local start with HOOKLINE_ALLOW_NETWORKS unset. Default: `false`. */
            allowLoopback?: boolean;
        };
        CreateTool: {
            /**
             * @description What the model calls it: letters, digits, `_` and `-`. Unique in the tenant.
             * @example find_order
             */
            name: string;
            /** @description Tells the model what it does and when to use it. */
            description: string;
            /** @description The JSON Schema of its arguments, up to 65536 bytes. Without one, any object will do. */
            inputSchema?: {
                [key: string]: unknown;
            };
            /** @description Where each call is posted. A user:password@ in it is sent as Basic auth. */
            url: string;
            /** @description It changes nothing, so it may run in `ask` mode, beside other calls, and again after a failure. Default: `false`. */
            readOnly?: boolean;
            /** @description Sent with each call. Their values are never shown again. */
            headers?: {
                [key: string]: string;
            };
            /** @description For one try. Default: `30000`. */
            timeoutMs?: number;
            /** @description Signs each call: whsec_ and the base64 of 24 to 64 bytes. One is made if you give none. After creation it reads as `[hidden]`. */
            secret?: string;
        };
        Customer: {
            /** @description Your own id for it. */
            id: string;
            /** @description For people to read. */
            name: string | null;
            /** @description Your own notes. A portal token does not get them. */
            metadata?: {
                [key: string]: unknown;
            };
            /** @description Its rate limit. A portal token does not get it. */
            eventsPerSecond?: number | null;
            /** @description How many endpoints it has. */
            endpointCount: number;
            /**
             * @description That of its worst endpoint, leaving out any that a person has disabled. `disabled`: Hookline has disabled one.
             * @enum {string}
             */
            health: "disabled" | "down" | "failing" | "healthy" | "unused";
            /**
             * Format: date-time
             * @description When one of its endpoints last took a delivery.
             */
            lastSuccessAt: string | null;
            /**
             * Format: date-time
             * @description When it was made.
             */
            createdAt: string;
            /**
             * Format: date-time
             * @description When its own fields were last changed.
             */
            updatedAt: string;
        };
        CustomerDayUsage: {
            /** @description Events that named the customer and were stored, whatever their verdict. A repeat counts once. */
            events: number;
            /** @description Deliveries that its endpoints took with a 2xx status. */
            deliveries: number;
            /** @description The input and output tokens of the models that were called for it. */
            tokens: number;
            /** @description The input alone. */
            inputTokens: number;
            /** @description The output alone. */
            outputTokens: number;
            /** @description The day in UTC, such as `2026-01-31`. */
            day: string;
        };
        CustomerDayUsagePage: {
            /** @description One page. */
            items: components["schemas"]["CustomerDayUsage"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        CustomerDelivery: {
            /** @description Starts with `dlv_`. */
            id: string;
            /** @description The event, which is also its `webhook-id`. */
            eventId: string;
            /** @description The event's type. */
            eventType: string | null;
            /** @description The endpoint that it goes to. */
            endpointId: string;
            /**
             * @description Where it stands.
             * @enum {string}
             */
            status: "pending" | "delivered" | "failed" | "cancelled";
            /** @description How many attempts have ended. */
            attemptCount: number;
            /** @description The HTTP status of its last attempt, if there was one. */
            lastStatusCode: number | null;
            /** @description Why its last attempt failed. */
            lastError: string | null;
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
        CustomerDeliveryDetail: {
            /** @description Starts with `dlv_`. */
            id: string;
            /** @description The event, which is also its `webhook-id`. */
            eventId: string;
            /** @description The event's type. */
            eventType: string | null;
            /** @description The endpoint that it goes to. */
            endpointId: string;
            /**
             * @description Where it stands.
             * @enum {string}
             */
            status: "pending" | "delivered" | "failed" | "cancelled";
            /** @description How many attempts have ended. */
            attemptCount: number;
            /** @description The HTTP status of its last attempt, if there was one. */
            lastStatusCode: number | null;
            /** @description Why its last attempt failed. */
            lastError: string | null;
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
            /** @description What is posted. Null once its type has left the catalog. */
            payload: components["schemas"]["CustomerEvent"] | null;
        };
        CustomerDeliveryPage: {
            /** @description One page. */
            items: components["schemas"]["CustomerDelivery"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        CustomerEvent: {
            /** @description Starts with `evt_`. It is also the `webhook-id` of each delivery. */
            id: string;
            /** @description A type of the catalog. */
            type: string;
            /**
             * Format: date-time
             * @description When it happened.
             */
            timestamp: string;
            /** @description Its session. */
            sessionKey: string | null;
            /** @description The data as the hooks left it. */
            data: unknown;
            /** @description Present in a test. */
            dryRun?: boolean;
        };
        CustomerPage: {
            /** @description One page. */
            items: components["schemas"]["Customer"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        CustomerTotalUsage: {
            /** @description Events that named the customer and were stored, whatever their verdict. A repeat counts once. */
            events: number;
            /** @description Deliveries that its endpoints took with a 2xx status. */
            deliveries: number;
            /** @description The input and output tokens of the models that were called for it. */
            tokens: number;
            /** @description The input alone. */
            inputTokens: number;
            /** @description The output alone. */
            outputTokens: number;
            /** @description The customer. */
            customerId: string;
        };
        CustomerTotalUsagePage: {
            /** @description One page. */
            items: components["schemas"]["CustomerTotalUsage"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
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
            /** @description The hook or endpoint that it is owed to. */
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
            /** @description Its event's type. Null once the event is gone. */
            eventType: string | null;
            /** @description The name of its hook, or of its channel. Null once that is deleted. */
            hookName: string | null;
            /** @description Set when it is a channel's outgoing message, whose hook is not listed. */
            channelId: string | null;
            /** @description Set when it goes to a customer's endpoint, until that is deleted. */
            customerId: string | null;
            /** @description The HTTP status of its last attempt, if there was one. */
            lastStatusCode: number | null;
            /** @description Why its last attempt failed. */
            lastError: string | null;
            /**
             * @description Why a pending one is not being tried. A disabled channel counts as a paused hook.
             * @enum {string|null}
             */
            haltedBy: "hook_paused" | "hook_disabled" | "hooks_off" | null;
        };
        DeliveryDetail: {
            /** @description Starts with `dlv_`. */
            id: string;
            /** @description The event that is owed. */
            eventId: string;
            /** @description The hook or endpoint that it is owed to. */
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
            /** @description Its event's type. Null once the event is gone. */
            eventType: string | null;
            /** @description The name of its hook, or of its channel. Null once that is deleted. */
            hookName: string | null;
            /** @description Set when it is a channel's outgoing message, whose hook is not listed. */
            channelId: string | null;
            /** @description Set when it goes to a customer's endpoint, until that is deleted. */
            customerId: string | null;
            /** @description The HTTP status of its last attempt, if there was one. */
            lastStatusCode: number | null;
            /** @description Why its last attempt failed. */
            lastError: string | null;
            /**
             * @description Why a pending one is not being tried. A disabled channel counts as a paused hook.
             * @enum {string|null}
             */
            haltedBy: "hook_paused" | "hook_disabled" | "hooks_off" | null;
            /** @description Its last 200 attempts, oldest first. */
            attempts: components["schemas"]["Attempt"][];
            /** @description What its last successful attempt gave back, such as a model's answer: an object or list, or else text. */
            result: unknown;
        };
        DeliveryPage: {
            /** @description One page. */
            items: components["schemas"]["Delivery"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        Device: {
            /** @description What people call it. */
            name: string;
            /** @description It is connected now. */
            online: boolean;
            /** @description Its user has paused sharing and tools. */
            paused: boolean;
            /**
             * Format: date-time
             * @description When it was last known to be connected: to within a minute while it is.
             */
            lastSeenAt: string;
            /** @description Starts with `dev_`. */
            id: string;
            /** @description The key that it connects with. */
            keyId: string;
            /** @description Such as `linux` or `win32`. */
            platform: string;
            /** @description Of its program. */
            version: string;
            /** @description What its user allows. */
            tools: components["schemas"]["ToolOffer"][];
            /** @description Why each part that cannot work there cannot. */
            unavailable: {
                [key: string]: string;
            };
            /** @description What its user shares. */
            sources: components["schemas"]["DeviceSource"][];
            /**
             * Format: date-time
             * @description When it first connected.
             */
            createdAt: string;
            /**
             * Format: date-time
             * @description When it was last renamed through the API.
             */
            updatedAt: string;
        };
        DeviceContext: {
            /** @description What people call it. */
            name: string;
            /** @description It is connected now. */
            online: boolean;
            /** @description Its user has paused sharing and tools. */
            paused: boolean;
            /**
             * Format: date-time
             * @description When it was last known to be connected: to within a minute while it is.
             */
            lastSeenAt: string;
            /** @description Starts with `dev_`. */
            deviceId: string;
            /** @description The device is offline, so this is what it last sent. */
            stale: boolean;
            /** @description Rises with each change. Pass it as `after` to wait for the next. */
            revision: number;
            /** @description What its user shares. */
            sources: components["schemas"]["SourceContext"][];
            /** @description The text that a run with this `deviceId` gets. */
            prompt: string;
        };
        DevicePage: {
            /** @description One page. */
            items: components["schemas"]["Device"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        DeviceSource: {
            /** @description Its kind, then ":" and its target, as the hooks left it. Only its kind while it is withheld. */
            id: string;
            /**
             * @description As the device last said.
             * @enum {string}
             */
            state: "disconnected" | "connecting" | "connected" | "error";
            /** @description Why it is in the state `error`. */
            error: string | null;
            /** @description The hooks did not let this change through, so it has no data. */
            withheld: boolean;
            /**
             * Format: date-time
             * @description When it changed.
             */
            changedAt: string;
        };
        EchoConfig: {
            /**
             * @description The command to run, with any options. The message's text becomes its last argument.
             * @example /say
             */
            command: string;
        };
        Endpoint: {
            /** @description Where each event is posted. */
            url: string;
            /** @description Types of the catalog, or patterns such as `order.*`. `*` is every type in the catalog. */
            events: string[];
            /** @description For people to read. */
            description: string | null;
            /** @description CEL over `type`, `sessionKey` and `data`. */
            filter: string | null;
            /** @description A disabled endpoint is not called and gets no new deliveries. */
            enabled: boolean;
            /** @description A paused endpoint's deliveries wait. */
            paused: boolean;
            /** @description Deliver each session's events one at a time, in order. */
            ordered: boolean;
            /** @description The most attempts a second. */
            rateLimit: number | null;
            /** @description The most attempts in flight. */
            concurrency: number;
            /** @description For one attempt. */
            timeoutMs: number;
            /** @description The waits between attempts; each gets up to 10% more. By default nine, over three days. */
            retryDelaysMs: number[];
            /**
             * @description How requests are signed: with a shared secret, or with a key pair whose private half stays here.
             * @enum {string}
             */
            signature: "hmac" | "ed25519";
            /** @description OAuth 2 client credentials, for a bearer token that is sent with each request. */
            oauth2: components["schemas"]["OAuth2Config"] | null;
            /** @description A client certificate, a private authority, or both. */
            tls: components["schemas"]["TlsConfig"] | null;
            /** @description Starts with `ep_`. */
            id: string;
            /** @description Its own headers, with their values hidden. */
            headers: {
                [key: string]: string;
            };
            /** @description The `whpk_…` that verifies its signatures, if they are Ed25519. */
            publicKey: string | null;
            /** @description Why Hookline disabled it. */
            disabledReason: string | null;
            /** @description How its attempts have gone, up to a few seconds ago. */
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
        EndpointPage: {
            /** @description One page. */
            items: components["schemas"]["Endpoint"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        EndpointRange: {
            /**
             * Format: date-time
             * @description From this time on.
             */
            since: string;
            /**
             * Format: date-time
             * @description And before this time. Default: `"now"`.
             */
            until?: string;
            /** @description The `nextCursor` of the request before, to go on from there. */
            cursor?: string;
        };
        EndpointTestResult: {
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
            /** @description What a delivery's attempt sent, or tried to. Only an `http` hook has it. */
            request?: components["schemas"]["SentRequest"];
            /** @description The endpoint answered with a 2xx status. */
            ok: boolean;
            /** @description The id that the test event had. It is not stored. */
            eventId: string;
            /** @description What was posted. */
            payload: components["schemas"]["CustomerEvent"];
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
            /** @description Present if it belongs to a customer. */
            customerId?: string;
            /** @description Who raised it. */
            actor: components["schemas"]["Actor"];
            /** @description Present on the stages of a chat message: that message. */
            messageId?: string;
            /** @description The data as the hooks left it. */
            data: unknown;
            /** @description The rules that masked it once the chain had ended: `recordOnly`, after a block, or in what a later hook added. */
            maskedBy?: components["schemas"]["Masking"][];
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
            /** @description Present when its customer will not get it: why. */
            warnings?: string[];
        };
        EventPage: {
            /** @description One page. */
            items: components["schemas"]["Event"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        EventType: {
            /**
             * @description When the event is sent, in words for your customers.
             * @example An invoice was paid in full.
             */
            description: string;
            /** @description The JSON Schema of the event's `data`, up to 524288 bytes and 48 levels. A `$ref` must point inside it. */
            schema: {
                [key: string]: unknown;
            } | null;
            /** @description An example of the event's `data`, up to 65536 bytes. It must fit the schema, and tests send it. */
            example: unknown;
            /** @description Tells customers to move away from it. It is still delivered. */
            deprecated: boolean;
            /** @description Refuses an event whose `data` does not fit the schema. */
            enforce: boolean;
            /**
             * @description The `type` of its events.
             * @example invoice.paid
             */
            name: string;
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
        EventTypeImport: {
            /** @description Nothing was changed. */
            dryRun: boolean;
            /** @description The names of the new types. */
            created: string[];
            /** @description The names of the types that differed. */
            updated: string[];
            /** @description The names of the types that were already so. */
            unchanged: string[];
            /** @description The webhooks that give no type. */
            skipped: components["schemas"]["SkippedWebhook"][];
            /** @description What was left out of a type, such as an example that does not fit. */
            warnings: string[];
        };
        EventTypePage: {
            /** @description One page. */
            items: components["schemas"]["EventType"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        FailingHook: {
            /** @description Starts with `hk_`. */
            id: string;
            /** @description Its name. */
            name: string;
            /**
             * @description As in its health, or `disabled` if Hookline switched it off.
             * @enum {string}
             */
            status: "failing" | "down" | "disabled";
            /** @description Its last error, or why it was disabled. */
            error: string | null;
            /**
             * Format: date-time
             * @description Since when every call has failed.
             */
            failingSince: string | null;
        };
        Feed: {
            /** @description Oldest first, each as an endpoint gets it. */
            items: components["schemas"]["CustomerEvent"][];
            /** @description Keep it, and pass it as `cursor` to go on. It does not expire. */
            nextCursor: string;
            /** @description False when more events were already waiting to be read. */
            caughtUp: boolean;
        };
        FieldChange: {
            /** @description The field, such as `config.url`. */
            path: string;
            /** @description Absent if the field is new. */
            before?: unknown;
            /** @description Absent if the field is removed. */
            after?: unknown;
            /** @description It holds a secret, which `before` and `after` hide. */
            secret: boolean;
        };
        FieldError: {
            /** @description Where in the request, such as `config.url`. */
            path: string;
            /** @description What is wrong there. */
            message: string;
        };
        FilterPreview: {
            /** @description Why a hook with this filter would be refused. Then no event is judged. */
            error: string | null;
            /** @description What looks like a slip in the patterns or the filter. */
            warnings: string[];
            /** @description The newest 50 events of these types, or as many as were judged in a second. */
            events: components["schemas"]["PreviewedEvent"][];
        };
        FollowedEvents: {
            /** @description In the order in which they were accepted. */
            items: components["schemas"]["Event"][];
            /** @description Pass it as `cursor` to go on. It does not expire. */
            nextCursor: string;
            /** @description False when more events were already waiting to be read. */
            caughtUp: boolean;
        };
        FoundMemories: {
            /** @description The best first. */
            items: components["schemas"]["FoundMemory"][];
            /**
             * @description `semantic` if the memory connection took part.
             * @enum {string}
             */
            method: "semantic" | "lexical";
            /** @description What went wrong with the memory connection. */
            warnings: string[];
        };
        FoundMemory: {
            /** @description Null when OpenViking recalled it. */
            id: string | null;
            /**
             * @description What OpenViking recalls is a `memory`, or its `profile` of the user.
             * @enum {string}
             */
            kind: "profile" | "memory" | "knowledge";
            /** @description Only a profile entry has one, unless it is OpenViking's. */
            key: string | null;
            /** @description What is remembered. */
            text: string;
            /**
             * Format: date-time
             * @description When it was saved. Null when OpenViking recalled it.
             */
            createdAt: string | null;
        };
        Health: {
            /**
             * @description `failing`: its last call failed. `down`: it keeps failing.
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
            kind: "http" | "openviking" | "prompt" | "rule" | "script" | "agent" | "whitelist" | "reaction" | "echo" | "card";
            /** @description As its kind defines it. */
            config: {
                [key: string]: unknown;
            } | components["schemas"]["HttpConfig"] | components["schemas"]["OpenVikingConfig"] | components["schemas"]["PromptConfig"] | components["schemas"]["RuleConfig"] | components["schemas"]["ScriptConfig"] | components["schemas"]["AgentConfig"] | components["schemas"]["WhitelistConfig"] | components["schemas"]["ReactionConfig"] | components["schemas"]["EchoConfig"] | components["schemas"]["CardConfig"];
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
            /** @description CEL over `type`, `sessionKey`, `customerId`, `data`, `metadata`, `reply` and `actor`. */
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
            /** @description The `whpk_…` that verifies its signatures, if they are Ed25519. */
            publicKey: string | null;
            /** @description How its calls have gone, up to a second ago. */
            health: components["schemas"]["Health"];
            /** @description Likely mistakes in its filter, if it has any. A chain leaves them out. */
            warnings?: string[];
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
        HookKind: {
            /** @description A hook's `kind`. */
            name: string;
            /** @description What it does. */
            description: string;
            /** @description The name of the schema of its `config` in /openapi.json. */
            configSchema: string;
            /** @description Its hooks have a signing secret. */
            signs: boolean;
            /** @description It answers with no call to the outside, so a backtest needs no `sample`. */
            local: boolean;
            /** @description It starts runs, so a blocking one cannot be backtested. */
            startsRuns: boolean;
            /** @description The modes that it can have. */
            modes: components["schemas"]["ModeDefaults"][];
            /**
             * @description Null if a hook must say.
             * @enum {string|null}
             */
            defaultMode: "async" | "sync" | "blocking" | null;
        };
        HookOptions: {
            /** @description Every kind of hook. */
            kinds: components["schemas"]["HookKind"][];
            /** @description The built-in event types, then the notices. */
            eventTypes: string[];
        };
        HookPage: {
            /** @description One page. */
            items: components["schemas"]["Hook"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        HttpCommandConfig: {
            /** @description Where each call is posted. A user:password@ is sent as Basic auth. */
            url: string;
            /** @description Sent with each call, and never shown again. */
            headers?: {
                [key: string]: string;
            };
            /**
             * Format: password
             * @description Signs each call, as for an `http` hook. One is made if you give none.
             */
            secret?: string;
            /** @description How long to wait for the answer. Default: `15000`. */
            timeoutMs?: number;
            /** @description A second call with the same `webhook-id` does no harm, so one that a crash cut off is sent again. Default: `false`. */
            idempotent?: boolean;
        };
        HttpConfig: {
            /** @description Where each event is posted. A user:password@ in it is sent as Basic auth. */
            url: string;
            /** @description Headers to send with each request. Their values are never shown again. */
            headers?: {
                [key: string]: string;
            };
            /** @description OAuth 2 client credentials, for a bearer token that is sent with each request. */
            oauth2?: components["schemas"]["OAuth2Config"];
            /** @description A client certificate, a private authority, or both. */
            tls?: components["schemas"]["TlsConfig"];
            /**
             * @description How requests are signed: with a shared secret, or with a key pair whose private half stays here. Default: `"hmac"`.
             * @enum {string}
             */
            signature?: "hmac" | "ed25519";
            /**
             * Format: password
             * @description The signing secret: whsec_ and the base64 of 24 to 64 bytes, or for Ed25519 a whsk_ key. One is made if you give none.
             */
            secret?: string;
            /**
             * @description What is posted: the whole event (the default), or its data alone.
             * @enum {string}
             */
            body?: "event" | "data";
            /** @description A JavaScript module whose default export takes the event and returns the body, or null to skip it. */
            transform?: string;
        };
        ImportEventTypes: {
            /** @description An OpenAPI document with `webhooks` or `x-webhooks`, of up to 500000 values. */
            document: {
                [key: string]: unknown;
            };
            /** @description Say what would change, and change nothing. Default: `false`. */
            dryRun?: boolean;
        };
        JudgeMcpMessage: {
            /**
             * @description Hooks see its tools as `<server>__<tool>`.
             * @example files
             */
            server: string;
            /**
             * @description Stands for one run of the server, which is one session.
             * @example first
             */
            instance: string;
            /**
             * @description Who sent the message.
             * @enum {string}
             */
            from: "client" | "server";
            /**
             * @description One JSON-RPC message.
             * @example {
             *       "jsonrpc": "2.0",
             *       "id": 1,
             *       "method": "ping"
             *     }
             */
            message: {
                [key: string]: unknown;
            };
            /** @description With a server's response: the `request` that was given for what it answers. */
            request?: components["schemas"]["McpPendingRequest"];
        };
        Key: {
            /**
             * @description What it is for. Events name it as their actor.
             * @example bot
             */
            name: string;
            /** @description What it may do. */
            scopes: ("events" | "read" | "manage" | "approve" | "device" | "proxy" | "adapter")[];
            /** @description Starts with `key_`. */
            id: string;
            /** @description The last four characters of the key. */
            hint: string;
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
        KeyPage: {
            /** @description One page. */
            items: components["schemas"]["Key"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        KeywordReaction: {
            /** @description Any of these, anywhere in the text, in any case or width. */
            keywords: (string | number)[];
            /**
             * @description The emoji, or the platform's number for it.
             * @example 👍
             */
            emoji: string | number;
        };
        Latency: {
            /** @description The median, in milliseconds. Null when nothing was timed. */
            p50: number | null;
            /** @description The 95th percentile. */
            p95: number | null;
            /** @description The 99th percentile. */
            p99: number | null;
        };
        LiteLlmCall: {
            /**
             * @description Whether this is before or after the call to the model.
             * @enum {string}
             */
            input_type: "request" | "response";
            /** @description The texts that LiteLLM can replace. */
            texts?: string[];
            /** @description A request's messages, as chat completions have them. */
            structured_messages?: unknown;
            /** @description A request's tool definitions. */
            tools?: unknown;
            /** @description Tool calls, as chat completions have them. */
            tool_calls?: unknown;
        };
        LiteLlmVerdict: {
            /**
             * @description What LiteLLM is to do.
             * @enum {string}
             */
            action: "NONE" | "GUARDRAIL_INTERVENED" | "BLOCKED";
            /** @description Why it was blocked. */
            blocked_reason?: string;
            /** @description All of the texts, if hooks changed any. */
            texts?: string[];
            /** @description All of the messages, if `texts` cannot hold the changes. */
            structured_messages?: unknown;
            /** @description All of the tool definitions, if hooks changed any. */
            tools?: unknown;
        };
        Manifest: {
            /** @description Each is the body that makes a connection, and is matched by its name. */
            connections?: components["schemas"]["CreateConnection"][];
            /** @description Each is the body that makes a tool, and is matched by its name. */
            tools?: components["schemas"]["CreateTool"][];
            /** @description Each is the body that makes a agent, and is matched by its name. */
            agents?: components["schemas"]["CreateAgent"][];
            /** @description Each is the body that makes a eventType, and is matched by its name. */
            eventTypes?: components["schemas"]["NamedEventType"][];
            /** @description Each is the body that makes a hook, and is matched by its name. */
            hooks?: components["schemas"]["CreateHook"][];
            /** @description Each is the body that makes a schedule, and is matched by its name. */
            schedules?: components["schemas"]["CreateSchedule"][];
            /** @description Each is the body that makes a command, and is matched by its name. */
            commands?: components["schemas"]["CreateCommand"][];
            /** @description Each is the body that makes a channel, and is matched by its name. */
            channels?: components["schemas"]["CreateChannel"][];
            /** @description The settings of the portal. */
            portal?: components["schemas"]["UpdatePortalSettings"];
        };
        Masking: {
            /** @description The rule. */
            hookId: string;
            /** @description Its name at the time. */
            name: string;
            /** @description Where it masked, such as `data.content`. */
            paths: string[];
        };
        McpCall: {
            /** @description The data of its `tool.pre_execute`, as it went to the server. */
            data: {
                [key: string]: unknown;
            };
            /** @description What hooks added for the model. */
            context: string[];
        };
        McpJudgement: {
            /** @description Always true. */
            judged: boolean;
            /** @description The message to pass on. Unset: none. */
            forward?: {
                [key: string]: unknown;
            };
            /** @description A message to send back to the client. */
            answer?: {
                [key: string]: unknown;
            };
            /** @description To be sent again with the response. */
            request?: components["schemas"]["McpPendingRequest"];
        };
        McpPendingRequest: {
            /** @description Its id, as JSON text. */
            id: string;
            /** @description Its method. */
            method: string;
            /** @description As JSON text. */
            progressToken?: string;
            /** @description Its result must name a `resultType`. */
            isTyped?: boolean;
            /** @description It asks for a task. */
            wantsTask?: boolean;
            /** @description The task that it asks about. */
            taskId?: string;
            /** @description For a call: its `tool.pre_execute`. */
            eventId?: string;
            /** @description For a call. */
            call?: components["schemas"]["McpCall"];
        };
        Me: {
            /** @description The key's id, or `admin`. */
            id: string;
            /** @description The key's name. */
            name: string;
            /** @description Whether it is the admin key. */
            admin: boolean;
            /** @description What it may do in the tenant. */
            scopes: string[];
            /** @description Null for the admin key without `Hookline-Tenant`. */
            tenant: components["schemas"]["MeTenant"] | null;
            /** @description Present for a portal token. */
            portal?: components["schemas"]["MePortal"];
        };
        MePortal: {
            /** @description The customer whose portal it opens. */
            customerId: string;
            /** @description That customer's name. */
            customerName: string | null;
            /** @description It can change, test and send nothing. */
            readOnly: boolean;
            /**
             * Format: date-time
             * @description When it stops working.
             */
            expiresAt: string;
        };
        MeTenant: {
            /** @description Starts with `tnt_`. */
            id: string;
            /** @description For people to read. */
            name: string;
        };
        Memory: {
            /** @description Starts with `mem_`. */
            id: string;
            /** @description Whose it is. */
            userId: string;
            /** @description Present if it belongs to a customer. */
            customerId?: string;
            /**
             * @description A keyed fact, a long-term memory or a finished task.
             * @enum {string}
             */
            kind: "profile" | "memory" | "knowledge";
            /** @description Only a profile entry has one. */
            key: string | null;
            /** @description What is remembered. */
            text: string;
            /** @description The session in which it was learnt. Null if it was added through the API. */
            sessionKey: string | null;
            /** @description The run that learnt it. */
            runId: string | null;
            /**
             * Format: date-time
             * @description When it was saved.
             */
            createdAt: string;
        };
        MemoryPage: {
            /** @description One page. */
            items: components["schemas"]["Memory"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        Message: {
            /** @description Starts with `msg_`. */
            id: string;
            /**
             * @description `waiting`: for a person to approve. The last three are ends.
             * @enum {string}
             */
            status: "queued" | "running" | "waiting" | "completed" | "failed" | "cancelled";
            /** @description Its session. */
            sessionKey: string;
            /** @description Present if it belongs to a customer. */
            customerId?: string;
            /** @description The agent's run, if there is one. */
            runId: string | null;
            /** @description What it waits for. While it is `queued`, that is the approval of a message ahead of it. */
            approvalId: string | null;
            /**
             * Format: date-time
             * @description When it was accepted.
             */
            createdAt: string;
            /**
             * Format: date-time
             * @description When it ended.
             */
            finishedAt: string | null;
            /**
             * @description The strictest of its stages. Null until the first has passed.
             * @enum {string|null}
             */
            verdict: "allow" | "mute" | "ask" | "block" | null;
            /** @description Why. */
            reason: string | null;
            /** @description What to say, once it has passed `message.send`. */
            reply: components["schemas"]["Reply"] | null;
            /** @description Text for a model, from the hooks. */
            context: string[];
            /** @description As the hooks left it. */
            metadata: {
                [key: string]: unknown;
            };
            /** @description Why it failed or was cancelled. */
            error: string | null;
        };
        MessageSummary: {
            /** @description Starts with `msg_`. */
            id: string;
            /**
             * @description `waiting`: for a person to approve. The last three are ends.
             * @enum {string}
             */
            status: "queued" | "running" | "waiting" | "completed" | "failed" | "cancelled";
            /** @description Its session. */
            sessionKey: string;
            /** @description Present if it belongs to a customer. */
            customerId?: string;
            /** @description The agent's run, if there is one. */
            runId: string | null;
            /** @description What it waits for. While it is `queued`, that is the approval of a message ahead of it. */
            approvalId: string | null;
            /**
             * Format: date-time
             * @description When it was accepted.
             */
            createdAt: string;
            /**
             * Format: date-time
             * @description When it ended.
             */
            finishedAt: string | null;
        };
        MessageSummaryPage: {
            /** @description One page. */
            items: components["schemas"]["MessageSummary"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        ModeDefaults: {
            /**
             * @description The mode.
             * @enum {string}
             */
            mode: "async" | "sync" | "blocking";
            /** @description The default `ordered`. */
            ordered: boolean;
            /** @description The default `timeoutMs`. */
            timeoutMs: number;
            /** @description The default `concurrency`. */
            concurrency: number;
            /** @description The default `priority`. */
            priority: number;
            /**
             * @description The default `onFailure`.
             * @enum {string|null}
             */
            onFailure: "allow" | "block" | null;
        };
        NamedEventType: {
            /**
             * @description When the event is sent, in words for your customers.
             * @example An invoice was paid in full.
             */
            description?: string;
            /** @description The JSON Schema of the event's `data`, up to 524288 bytes and 48 levels. A `$ref` must point inside it. */
            schema?: {
                [key: string]: unknown;
            } | null;
            /** @description An example of the event's `data`, up to 65536 bytes. It must fit the schema, and tests send it. */
            example?: unknown;
            /** @description Tells customers to move away from it. It is still delivered. Default: `false`. */
            deprecated?: boolean;
            /** @description Refuses an event whose `data` does not fit the schema. Default: `false`. */
            enforce?: boolean;
            /**
             * @description The `type` of its events.
             * @example invoice.paid
             */
            name: string;
        };
        NewKey: {
            /**
             * @description What it is for. Events name it as their actor.
             * @example bot
             */
            name: string;
            /** @description What it may do. */
            scopes: ("events" | "read" | "manage" | "approve" | "device" | "proxy" | "adapter")[];
            /** @description Starts with `key_`. */
            id: string;
            /** @description The last four characters of the key. */
            hint: string;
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
            /** @description The most that it may set `retentionDays` to. Null: no ceiling. */
            maxRetentionDays: number | null;
            /** @description How many events a second each api process takes from it. */
            eventsPerSecond: number;
            /** @description How many tokens its hooks may use each day in UTC. Null: no limit. */
            dailyTokenBudget: number | null;
            /** @description The most that it may set `dailyTokenBudget` to. Null: no ceiling. */
            maxDailyTokenBudget: number | null;
            /** @description Whether it may reach loopback, in a local start with HOOKLINE_ALLOW_NETWORKS unset. */
            allowLoopback: boolean;
            /** @description Its bot's owners, in posted messages. */
            botOwners: (string | number)[];
            /** @description Its bot's admins, in posted messages. */
            botAdmins: (string | number)[];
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
            /** @description Its first key, with every scope. It is shown only this once. */
            apiKey: string;
        };
        OAuth2Config: {
            /** @description Where tokens are requested. */
            tokenUrl: string;
            /** @description The id of the client at the token server. */
            clientId: string;
            /**
             * Format: password
             * @description Its secret. It is never shown again.
             */
            clientSecret: string;
            /** @description The scopes to ask for, with spaces between. */
            scope?: string;
            /** @description The API that the token is for, if the server asks. */
            audience?: string;
            /**
             * @description How the id and secret are sent: as Basic auth, or in the body of the request. Default: `"basic"`.
             * @enum {string}
             */
            clientAuth?: "basic" | "body";
        };
        OneBotConfig: {
            /**
             * @description The HTTP server of the OneBot program. Leave it out if the program connects by reverse WebSocket.
             * @example http://napcat:3000
             */
            apiUrl?: string;
            /**
             * Format: password
             * @description The access token that is set in the OneBot program. A reverse WebSocket needs one.
             */
            accessToken?: string;
            /**
             * Format: password
             * @description What the OneBot program signs its HTTP reports with. Without it, accessToken is taken.
             */
            secret?: string;
            /** @description Downloads images, for an agent whose model can see them. Default: `false`. */
            readImages?: boolean;
        };
        OpenCodeAnswer: {
            /** @description Why it must not go ahead. */
            blocked?: string;
            /** @description The tool's input, if a hook changed it. */
            toolInput?: {
                [key: string]: unknown;
            };
            /** @description The tool's output, if a hook changed it. */
            toolOutput?: unknown;
            /** @description The message's text, if a hook changed it. */
            content?: string;
            /** @description The texts attached to a prompt, if a hook changed them. */
            attachments?: unknown;
            /** @description Text for the model. */
            context?: string;
            /** @description With `Hookline-Report-Hooks`. */
            hooks?: components["schemas"]["AdapterHooks"];
        };
        OpenVikingConfig: {
            /** @description The name of a connection of the kind `openviking`. */
            connection: string;
            /** @description Commits a session once nothing has been added to it for this long. 0: only at `session.end`. Default: `600000`. */
            commitAfterIdleMs?: number;
            /** @description Goes before each speaker's id. */
            speakerPrefix?: string;
        };
        Pair: {
            /**
             * Format: password
             * @description In any case or width, with any spaces or dashes.
             */
            code: string;
            /** @description For its key, unless the code has a name. */
            name?: string;
        };
        Paired: {
            /** @description The key. It is shown only this once. */
            apiKey: string;
            /** @description What it may do. */
            scopes: ("device" | "events" | "approve")[];
        };
        Pairing: {
            /** @description Give it to `GET /v1/devices` as `pairingId`, to find the device that used the code. */
            id: string;
            /**
             * @description Works once. It is shown only this once.
             * @example 7K3QD-M9X2B
             */
            code: string;
            /** @description Of the key that it gives. */
            scopes: ("device" | "events" | "approve")[];
            /**
             * Format: date-time
             * @description When it stops working.
             */
            expiresAt: string;
        };
        Payload: {
            /** @description The event as hooks receive it, byte for byte. */
            payload: {
                [key: string]: unknown;
            };
        };
        Period: {
            /**
             * Format: date-time
             * @description When it starts.
             */
            startsAt: string;
            /** @description Events accepted, without notices. */
            events: number;
            /** @description Those, by verdict. */
            verdicts: components["schemas"]["VerdictCounts"];
            /** @description Deliveries that arrived. */
            delivered: number;
            /** @description Attempts that failed. */
            failedAttempts: number;
            /** @description Of those, the ones after which the delivery was given up. */
            givenUp: number;
            /** @description The time that an event's blocking hooks took together. */
            blockingMs: components["schemas"]["Latency"];
            /** @description The time that an attempt took. */
            attemptMs: components["schemas"]["Latency"];
            /** @description The most pending deliveries that a sample found. */
            peakBacklog: number;
            /** @description Tokens sent to models. */
            inputTokens: number;
            /** @description Tokens that models wrote. */
            outputTokens: number;
        };
        Plan: {
            /** @description Nothing was changed. */
            dryRun: boolean;
            /** @description Each entry in order, and after each section what it deletes. */
            items: components["schemas"]["PlanItem"][];
        };
        PlanItem: {
            /**
             * @description What sort of thing it is.
             * @enum {string}
             */
            resource: "connection" | "tool" | "agent" | "eventType" | "hook" | "schedule" | "command" | "channel" | "portal";
            /** @description Its name. */
            name: string;
            /**
             * @description What is done to it.
             * @enum {string}
             */
            action: "create" | "update" | "delete" | "unchanged";
            /** @description Null for one that a dry run would make. */
            id: string | null;
            /** @description Its entry, such as `hooks[2]`. Null for one that is deleted. */
            path: string | null;
            /** @description What an update changes. */
            changes: components["schemas"]["FieldChange"][];
            /** @description Likely mistakes that do not stop it being saved. */
            warnings: string[];
            /** @description The signing secret made for a new hook or tool, or for a changed `signature`. It is shown only this once. For Ed25519 it is the public key. */
            secret?: string;
            /** @description The path on this server that a channel's platform must call. */
            reportsTo?: string;
        };
        PlanStepInput: {
            /** @description What to do. */
            title: string;
            /** @description How. */
            description?: string;
            /**
             * @description Where it stands. In an edit it is ignored.
             * @enum {string}
             */
            status?: "pending" | "running" | "done" | "skipped" | "failed";
        };
        PortalLink: {
            /** @description Open it in a browser, or in an iframe on one of the origins that you have listed. */
            url: string;
            /** @description A bearer key for this customer's routes, the catalog and `/v1/me`. It is shown only this once. */
            token: string;
            /**
             * Format: date-time
             * @description When both stop working.
             */
            expiresAt: string;
        };
        PortalSettings: {
            /** @description What your customers know you as. Null: the tenant's name. */
            name: string | null;
            /** @description An `https` URL, or a base64 `data:` URL of a PNG, JPEG, GIF, WebP or SVG image. */
            logoUrl: string | null;
            /**
             * @description For buttons and links. Links get a shade of it that can be read.
             * @example #0f766e
             */
            color: string | null;
            /** @description The sites that may show it in an iframe, such as `https://app.example.com` or `https://*.example.com`. */
            origins: string[];
            /**
             * Format: date-time
             * @description When they were last changed.
             */
            updatedAt: string | null;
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
            /** @description The customer whom it belongs to. An unknown id makes the customer. */
            customerId?: string | number;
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
        PostMessage: {
            /**
             * @description Messages of one session are handled in order. Unset: `metadata.sessionId`.
             * @example telegram:42
             */
            sessionKey?: string | number;
            /** @description The customer whom it belongs to. An unknown id makes the customer. */
            customerId?: string | number;
            /**
             * @description Text, or a list of parts.
             * @example hello
             */
            content: string | unknown[];
            /** @description On every event of the message: `userId`, `groupId`, `sessionType`, `mentioned` and any others. */
            metadata?: {
                [key: string]: unknown;
            };
            /** @description The agent that answers if no hook or command does. */
            agent?: string;
        };
        PreviewFilter: {
            /** @description A hook's types or patterns. */
            events: string[];
            /** @description CEL. Without it every event matches. */
            filter?: string;
            /**
             * @description The hook's mode. A blocking hook's filter treats missing fields differently. Default: `"async"`.
             * @enum {string}
             */
            mode?: "async" | "sync" | "blocking";
            /** @description Try it only on this customer's events. */
            customerId?: string | number;
        };
        PreviewedEvent: {
            /** @description The stored event. */
            id: string;
            /** @description Its type. */
            type: string;
            /**
             * Format: date-time
             * @description When it was received.
             */
            receivedAt: string;
            /** @description The start of the JSON text of its data. */
            excerpt: string;
            /** @description The filter is true of it. */
            matches: boolean;
            /** @description Why the filter could not be judged. */
            error: string | null;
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
            code: "invalid_json" | "invalid_request" | "tenant_required" | "unauthorized" | "forbidden" | "not_found" | "method_not_allowed" | "request_timeout" | "already_exists" | "idempotency_conflict" | "limit_reached" | "wrong_state" | "precondition_failed" | "too_large" | "unsupported_media_type" | "rate_limited" | "headers_too_large" | "internal" | "bad_gateway" | "unavailable";
            /** @description What was wrong, and what to do. */
            detail: string;
            /** @description The fields at fault. */
            errors?: components["schemas"]["FieldError"][];
        };
        PromptConfig: {
            /** @description The name of an `anthropic` or `openai` connection. */
            connection: string;
            /** @description The model's id, as its service spells it. */
            model: string;
            /**
             * @description The instructions. `{{data.content}}` refers to part of the event; `{{event}}` or `$ARGUMENTS` to all.
             * @example Block {{data.content}} if it asks for medical advice.
             */
            prompt: string;
            /** @description The most tokens of one answer, thinking included. Default: `4096`. */
            maxTokens?: number;
            /**
             * @description For an async or sync hook: raises each result as a new event of this type.
             * @example message.summary
             */
            raise?: string;
        };
        Queued: {
            /** @description How many deliveries are now pending. */
            queued: number;
            /** @description How many were passed over, because the hook does not take them, or a pending one was last tried at another time. */
            skipped: number;
            /** @description Present when some of those queued wait, because their hook is paused or all hooks are off: how many. */
            halted?: number;
            /** @description Set after 50,000: repeat the request with it as `cursor`. */
            nextCursor: string | null;
        };
        ReactionConfig: {
            /** @description The groups to react in, by `groupId`. Empty: every group. */
            groups?: (string | number)[];
            /** @description The first of these that matches is used. */
            reactions: components["schemas"]["KeywordReaction"][];
        };
        Readiness: {
            /**
             * @description Always `ok`.
             * @enum {string}
             */
            status: "ok";
            /**
             * @description Present while this process cannot use the queue. Work is still done, up to half a second later.
             * @enum {string}
             */
            queue?: "down";
        };
        RefusedEvent: {
            /** @description Why this event was not stored. */
            error: components["schemas"]["Problem"];
        };
        ReorderChain: {
            /**
             * @description One event type.
             * @example tool.pre_execute
             */
            type: string;
            /** @description The new order of its blocking hooks, of its sync hooks, or of both: all of them, disabled ones too. */
            hookIds: string[];
        };
        Replay: {
            /**
             * Format: date-time
             * @description Events received at or after this time.
             */
            since: string;
            /**
             * Format: date-time
             * @description Only events received before this time. Default: `"now"`.
             */
            until?: string;
            /** @description Only this type, or a pattern such as `message.*`. */
            type?: string;
            /** @description Only this session. */
            sessionKey?: string | number;
            /** @description Only this customer's. It also says whose session `sessionKey` means. */
            customerId?: string | number;
            /** @description The `nextCursor` of the request before, to go on from there. */
            cursor?: string;
        };
        ReplayEndpoint: {
            /**
             * Format: date-time
             * @description From this time on.
             */
            since: string;
            /**
             * Format: date-time
             * @description And before this time. Default: `"now"`.
             */
            until?: string;
            /** @description The `nextCursor` of the request before, to go on from there. */
            cursor?: string;
            /** @description Only this type, or a pattern such as `order.*`. */
            type?: string;
            /** @description Only this session. */
            sessionKey?: string | number;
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
             * @description `pending` takes those that wait for a retry or for a failing hook, and makes them due now. `any` takes both. Default: `"failed"`.
             * @enum {string}
             */
            status?: "failed" | "pending" | "any";
            /**
             * Format: date-time
             * @description Those that were given up, or if pending last tried, at or after this time.
             */
            since: string;
            /**
             * Format: date-time
             * @description And before this time.
             */
            until?: string;
            /** @description Only to this customer's endpoints. */
            customerId?: string | number;
            /** @description Only to this hook. */
            hookId?: string;
            /** @description Only of this event. */
            eventId?: string;
            /** @description The `nextCursor` of the request before. */
            cursor?: string;
        };
        RotateSecret: {
            /** @description The new secret, or for Ed25519 the private key. Unset: one is made. */
            secret?: string;
            /** @description How long the old secret also signs. 0 for one that has leaked. Default: `86400000`. */
            overlapMs?: number;
        };
        RotatedSecret: {
            /** @description What the receiver verifies with: the new secret, which is shown only this once, or the new public key. */
            secret: string;
            /** @description The new `whpk_…`, if the signatures are Ed25519. */
            publicKey: string | null;
            /**
             * Format: date-time
             * @description When the old one stops signing.
             */
            previousExpiresAt: string;
        };
        RuleConfig: {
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
            /** @description Patterns to replace, in this order, in the strings, numbers and keys of the data, metadata and reply. */
            redact?: components["schemas"]["RuleRedaction"][];
        };
        RuleRedaction: {
            /** @description What to find, in RE2 syntax. Give this or `preset`. */
            pattern?: string;
            /**
             * @description A ready-made pattern.
             * @enum {string}
             */
            preset?: "apiKey" | "token" | "privateKey" | "email" | "card";
            /** @description The literal text to put in place of each match. Default: `"[redacted]"`. */
            replacement?: string;
            /** @description Masks only what is stored and delivered, and leaves the caller's copy alone. Default: `false`. */
            recordOnly?: boolean;
        };
        Run: {
            /** @description Starts with `run_`. */
            id: string;
            /**
             * @description `waiting`: for an approval, or for its plan to be confirmed.
             * @enum {string}
             */
            status: "queued" | "running" | "waiting" | "succeeded" | "failed" | "cancelled";
            /** @description Its agent's name, which follows a rename. */
            agent: string;
            /**
             * @description Its mode.
             * @enum {string}
             */
            mode: "agent" | "ask" | "plan";
            /** @description Its session. */
            sessionKey: string;
            /** @description Present if it belongs to a customer. */
            customerId?: string;
            /** @description The key that started it, or else the channel or hook. */
            ownerId: string;
            /** @description The device whose context and tools it gets. */
            deviceId: string | null;
            /** @description The `message.generate` event that holds its input. */
            eventId: string;
            /** @description The approval that it waits for. */
            approvalId: string | null;
            /**
             * Format: date-time
             * @description When it was posted.
             */
            createdAt: string;
            /**
             * Format: date-time
             * @description When a worker first took it.
             */
            startedAt: string | null;
            /**
             * Format: date-time
             * @description When it ended.
             */
            finishedAt: string | null;
            /** @description The answer as the hooks left it. Null until it has succeeded, and when a hook muted it. */
            response: string | null;
            /** @description Why it failed. */
            error: string | null;
            /** @description How often the model was asked what to do. */
            iterations: number;
            /** @description In order. */
            toolCalls: components["schemas"]["ToolCall"][];
            /** @description Over all its calls of the model. */
            usage: components["schemas"]["RunUsage"];
            /** @description Its plan, with the progress of each step. */
            plan: components["schemas"]["RunPlan"] | null;
            /** @description Only while it is queued behind a run of its session that waits for a person: that run. */
            queuedBehind?: components["schemas"]["RunAhead"];
        };
        RunAhead: {
            /** @description Cancelling it ends the wait. */
            runId: string;
            /** @description The approval that it waits for. Null: it waits for its plan to be confirmed. */
            approvalId: string | null;
        };
        RunPlan: {
            /** @description What the plan is for. */
            goal: string;
            /** @description In order. */
            steps: components["schemas"]["PlanStepInput"][];
        };
        RunSummary: {
            /** @description Starts with `run_`. */
            id: string;
            /**
             * @description `waiting`: for an approval, or for its plan to be confirmed.
             * @enum {string}
             */
            status: "queued" | "running" | "waiting" | "succeeded" | "failed" | "cancelled";
            /** @description Its agent's name, which follows a rename. */
            agent: string;
            /**
             * @description Its mode.
             * @enum {string}
             */
            mode: "agent" | "ask" | "plan";
            /** @description Its session. */
            sessionKey: string;
            /** @description Present if it belongs to a customer. */
            customerId?: string;
            /** @description The key that started it, or else the channel or hook. */
            ownerId: string;
            /** @description The device whose context and tools it gets. */
            deviceId: string | null;
            /** @description The `message.generate` event that holds its input. */
            eventId: string;
            /** @description The approval that it waits for. */
            approvalId: string | null;
            /**
             * Format: date-time
             * @description When it was posted.
             */
            createdAt: string;
            /**
             * Format: date-time
             * @description When a worker first took it.
             */
            startedAt: string | null;
            /**
             * Format: date-time
             * @description When it ended.
             */
            finishedAt: string | null;
        };
        RunSummaryPage: {
            /** @description One page. */
            items: components["schemas"]["RunSummary"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        RunUsage: {
            /** @description All of the input, cached or not. */
            inputTokens: number;
            /** @description Thinking included. */
            outputTokens: number;
            /** @description Of the input, what came from the provider's cache. */
            cacheReadTokens: number;
            /** @description Of the input, what went into that cache. */
            cacheWriteTokens: number;
            /** @description The server did not count, so this is a guess. */
            estimated?: boolean;
        };
        SaveCustomer: {
            /** @description For people to read. Its portal shows it. */
            name?: string | null;
            /** @description Your own notes, of at most 16384 bytes. Its portal never shows them. */
            metadata?: {
                [key: string]: unknown;
            } | null;
            /** @description How many of its events, messages and runs each api process takes a second. Null: no limit of its own. */
            eventsPerSecond?: number | null;
        };
        SaveEventType: {
            /**
             * @description When the event is sent, in words for your customers.
             * @example An invoice was paid in full.
             */
            description?: string;
            /** @description The JSON Schema of the event's `data`, up to 524288 bytes and 48 levels. A `$ref` must point inside it. */
            schema?: {
                [key: string]: unknown;
            } | null;
            /** @description An example of the event's `data`, up to 65536 bytes. It must fit the schema, and tests send it. */
            example?: unknown;
            /** @description Tells customers to move away from it. It is still delivered. Default: `false`. */
            deprecated?: boolean;
            /** @description Refuses an event whose `data` does not fit the schema. Default: `false`. */
            enforce?: boolean;
        };
        SavedAgent: {
            /**
             * @description Unique in the tenant. Runs and hooks refer to it by this.
             * @example helper
             */
            name: string;
            /** @description The name of an `anthropic` or `openai` connection. */
            connection: string;
            /** @description The provider's name for the model. */
            model: string;
            /** @description The system prompt. */
            instructions: string;
            /** @description Names, or patterns with `*`, of the tools that it may use. */
            tools: string[];
            /** @description How often a run may ask the model what to do. */
            maxIterations: number;
            /** @description For one answer of the model. */
            maxTokens: number;
            /** @description History and tool results are cut to keep a request within this. */
            contextTokens: number;
            /** @description A run that has used this many tokens fails before it asks again. */
            tokenBudget: number | null;
            /** @description How long a run may work. Waiting does not count. */
            timeBudgetMs: number;
            /**
             * @description How hard the model thinks first. Null: the model's default.
             * @enum {string|null}
             */
            thinking: "low" | "medium" | "high" | null;
            /** @description Classify each input first: small talk gets no tools, and a complex task a plan. */
            routing: boolean;
            /** @description Check each answer, and send it back once if it falls short. */
            reflection: boolean;
            /** @description Use and add to the memory of each run's user. */
            memory: boolean;
            /** @description The name of an `openai` or `openviking` connection that searches memory by meaning. */
            memoryConnection: string | null;
            /** @description The model that makes embeddings, with a `memoryConnection` of the kind `openai`. */
            embeddingModel: string | null;
            /** @description With OpenViking: the same as that of the hook that feeds it. */
            speakerPrefix: string;
            /** @description Starts with `agt_`. */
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
            /** @description Likely mistakes that did not stop it being saved. */
            warnings: string[];
        };
        SavedChannel: {
            /**
             * @description Unique in the tenant.
             * @example support
             */
            name: string;
            /**
             * @description The chat platform.
             * @enum {string}
             */
            kind: "onebot" | "telegram";
            /** @description As its platform defines it. Secrets are never shown again: they read as `[hidden]`. */
            config: {
                [key: string]: unknown;
            } | components["schemas"]["OneBotConfig"] | components["schemas"]["TelegramConfig"];
            /** @description The name of the agent that answers when no hook or command does. */
            agent: string | null;
            /** @description The platform's ids of the users with the level `owner`. */
            owners: (string | number)[];
            /** @description Likewise, for the level `admin`. */
            admins: (string | number)[];
            /**
             * @description Whose messages may lead to tools with side effects. `listed`: the channel's owners and admins, and the users that a whitelist names.
             * @enum {string}
             */
            toolsFor: "listed" | "everyone";
            /** @description What is said to a disabled channel is never answered. Replies that it had yet to send wait. */
            enabled: boolean;
            /** @description The most outgoing messages a second, over all workers. Null: the platform's usual rate. */
            rateLimit: number | null;
            /** @description Starts with `chn_`. */
            id: string;
            /** @description The `hookId` of its outgoing messages among the deliveries. */
            hookId: string;
            /** @description How it stands with its platform. */
            state: components["schemas"]["ChannelState"];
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
        };
        SavedEndpoint: {
            /** @description Where each event is posted. */
            url: string;
            /** @description Types of the catalog, or patterns such as `order.*`. `*` is every type in the catalog. */
            events: string[];
            /** @description For people to read. */
            description: string | null;
            /** @description CEL over `type`, `sessionKey` and `data`. */
            filter: string | null;
            /** @description A disabled endpoint is not called and gets no new deliveries. */
            enabled: boolean;
            /** @description A paused endpoint's deliveries wait. */
            paused: boolean;
            /** @description Deliver each session's events one at a time, in order. */
            ordered: boolean;
            /** @description The most attempts a second. */
            rateLimit: number | null;
            /** @description The most attempts in flight. */
            concurrency: number;
            /** @description For one attempt. */
            timeoutMs: number;
            /** @description The waits between attempts; each gets up to 10% more. By default nine, over three days. */
            retryDelaysMs: number[];
            /**
             * @description How requests are signed: with a shared secret, or with a key pair whose private half stays here.
             * @enum {string}
             */
            signature: "hmac" | "ed25519";
            /** @description OAuth 2 client credentials, for a bearer token that is sent with each request. */
            oauth2: components["schemas"]["OAuth2Config"] | null;
            /** @description A client certificate, a private authority, or both. */
            tls: components["schemas"]["TlsConfig"] | null;
            /** @description Starts with `ep_`. */
            id: string;
            /** @description Its own headers, with their values hidden. */
            headers: {
                [key: string]: string;
            };
            /** @description The `whpk_…` that verifies its signatures, if they are Ed25519. */
            publicKey: string | null;
            /** @description Why Hookline disabled it. */
            disabledReason: string | null;
            /** @description How its attempts have gone, up to a few seconds ago. */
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
            /** @description What the receiver verifies with, if the endpoint is new or its `signature` changed: the secret, which is shown only this once, or the public key. */
            secret?: string;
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
            kind: "http" | "openviking" | "prompt" | "rule" | "script" | "agent" | "whitelist" | "reaction" | "echo" | "card";
            /** @description As its kind defines it. */
            config: {
                [key: string]: unknown;
            } | components["schemas"]["HttpConfig"] | components["schemas"]["OpenVikingConfig"] | components["schemas"]["PromptConfig"] | components["schemas"]["RuleConfig"] | components["schemas"]["ScriptConfig"] | components["schemas"]["AgentConfig"] | components["schemas"]["WhitelistConfig"] | components["schemas"]["ReactionConfig"] | components["schemas"]["EchoConfig"] | components["schemas"]["CardConfig"];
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
            /** @description CEL over `type`, `sessionKey`, `customerId`, `data`, `metadata`, `reply` and `actor`. */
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
            /** @description The `whpk_…` that verifies its signatures, if they are Ed25519. */
            publicKey: string | null;
            /** @description How its calls have gone, up to a second ago. */
            health: components["schemas"]["Health"];
            /** @description Likely mistakes that did not stop it being saved. */
            warnings: string[];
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
            /** @description What the receiver verifies with, if the hook is new or its `signature` changed: the secret, which is shown only this once, or the public key. */
            secret?: string;
        };
        Schedule: {
            /**
             * @description Unique in the tenant. Its events have it as `actor.name`.
             * @example morning
             */
            name: string;
            /**
             * @description Five fields, six with seconds first, or a name such as `@daily`.
             * @example 30 9 * * MON-FRI
             */
            cron: string;
            /** @description An IANA time zone, such as `Europe/Berlin`. */
            timezone: string;
            /** @description The data of its events. */
            data: unknown;
            /** @description The metadata of its events. */
            metadata: {
                [key: string]: unknown;
            };
            /** @description The session of its events. */
            sessionKey: string | number | null;
            /** @description A disabled one does not fire, and makes up for nothing. */
            enabled: boolean;
            /** @description Starts with `sch_`. */
            id: string;
            /**
             * Format: date-time
             * @description When it is next due. Null while it is disabled.
             */
            nextRunAt: string | null;
            /**
             * Format: date-time
             * @description When it last fired.
             */
            lastRunAt: string | null;
            /** @description Why its last firing raised no event. */
            lastError: string | null;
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
        SchedulePage: {
            /** @description One page. */
            items: components["schemas"]["Schedule"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        ScriptCommandConfig: {
            /**
             * @description A JavaScript module whose default export takes the call and returns the reply.
             * @example export default ({ args }) => `${args.length} words`;
             */
            source: string;
            /** @description How long it may run. Default: `5000`. */
            timeoutMs?: number;
        };
        ScriptConfig: {
            /**
             * @description A JavaScript module whose default export takes the event and returns an answer.
             * @example export default ({ data }) => ({ block: (data.tool?.name ?? data.toolName) === 'shell' });
             */
            source: string;
        };
        SearchMemories: {
            /** @description The `metadata.userId` of their runs. */
            userId: string | number;
            /** @description The customer whose user it is. Unset: the user who has none. */
            customerId?: string | number;
            /**
             * @description Only of this kind.
             * @enum {string}
             */
            kind?: "profile" | "memory" | "knowledge";
            /** @description What to look for. */
            query: string;
            /** @description Search as this agent does, through its `memoryConnection`. Unset: by words alone. */
            agent?: string;
            /** @description How many to return. Default: `10`. */
            limit?: number;
        };
        SentRequest: {
            /** @description Where it was posted, with any credentials hidden. */
            url: string;
            /** @description The values of the hook's own headers are hidden. `webhook-timestamp`, `webhook-signature` and `traceparent` are not kept. */
            headers: {
                [key: string]: string;
            };
            /**
             * @description What the body was: the event's payload, its `data`, or what the hook's transform made.
             * @enum {string}
             */
            bodyFrom: "event" | "data" | "transform";
            /** @description The start of what the transform made. */
            body?: string;
            /** @description `body` is not the whole of it. */
            truncated?: boolean;
        };
        Session: {
            /** @description Starts with `ses_`. */
            id: string;
            /** @description The caller's name for it. */
            sessionKey: string;
            /** @description Present if it belongs to a customer. */
            customerId?: string;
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
        SignIn: {
            /** @description A tenant's key, or the admin key. */
            apiKey?: string;
            /** @description In place of a key: the token of a one-time link. */
            token?: string;
        };
        SignInLink: {
            /** @description Put it after Hookline's address, and open that in a browser. It works once. */
            path: string;
            /**
             * Format: date-time
             * @description When it stops working.
             */
            expiresAt: string;
        };
        SignInState: {
            /** @description Whether the request's cookie stands for a key. */
            signedIn: boolean;
        };
        SkippedWebhook: {
            /** @description Its key in the document. */
            name: string;
            /** @description Why it was not imported, and what to do. */
            reason: string;
        };
        SourceContext: {
            /** @description Its kind, then ":" and its target, as the hooks left it. Only its kind while it is withheld. */
            id: string;
            /**
             * @description As the device last said.
             * @enum {string}
             */
            state: "disconnected" | "connecting" | "connected" | "error";
            /** @description Why it is in the state `error`. */
            error: string | null;
            /** @description The hooks did not let this change through, so it has no data. */
            withheld: boolean;
            /**
             * Format: date-time
             * @description When it changed.
             */
            changedAt: string;
            /** @description What it sees, as the hooks left it. */
            data: unknown;
        };
        SpeechCommandConfig: {
            /** @description The name of a connection of the kind `openai`. */
            connection: string;
            /** @description A speech model of that service. */
            model: string;
            /** @description One of its voices. */
            voice: string;
            /** @description What is spoken, with placeholders. Default: `"{{text}}"`. */
            input?: string;
            /**
             * @description Of the audio. Default: `"mp3"`.
             * @enum {string}
             */
            format?: "mp3" | "opus" | "wav";
            /** @description 1 is the voice's own pace. */
            speed?: number;
            /** @description How long to wait for the audio. Default: `60000`. */
            timeoutMs?: number;
        };
        Stats: {
            /** @description The length of each period. */
            periodSeconds: number;
            /** @description The whole range. */
            total: components["schemas"]["Period"];
            /** @description Oldest first, with no gaps. The last is still running. */
            periods: components["schemas"]["Period"][];
            /** @description Deliveries pending now, counted up to 100000. */
            backlog: number;
            /** @description Up to 20 hooks that are failing now. */
            failingHooks: components["schemas"]["FailingHook"][];
        };
        Status: {
            /**
             * @description Always `ok`.
             * @enum {string}
             */
            status: "ok";
        };
        TelegramConfig: {
            /**
             * Format: password
             * @description The token that @BotFather gave the bot.
             */
            token: string;
            /**
             * @description The https address at which Telegram reaches this server. Leave it out to poll for messages instead.
             * @example https://hookline.example.com
             */
            publicUrl?: string;
            /**
             * Format: password
             * @description What Telegram sends with each webhook to prove itself. One is made if you give none.
             */
            secretToken?: string;
            /** @description The Bot API server, if you run your own or a proxy. Default: `"https://api.telegram.org"`. */
            baseUrl?: string;
            /** @description Downloads photos, for an agent whose model can see them. Default: `false`. */
            readImages?: boolean;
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
            /** @description The most that it may set `retentionDays` to. Null: no ceiling. */
            maxRetentionDays: number | null;
            /** @description How many events a second each api process takes from it. */
            eventsPerSecond: number;
            /** @description How many tokens its hooks may use each day in UTC. Null: no limit. */
            dailyTokenBudget: number | null;
            /** @description The most that it may set `dailyTokenBudget` to. Null: no ceiling. */
            maxDailyTokenBudget: number | null;
            /** @description Whether it may reach loopback, in a local start with HOOKLINE_ALLOW_NETWORKS unset. */
            allowLoopback: boolean;
            /** @description Its bot's owners, in posted messages. */
            botOwners: (string | number)[];
            /** @description Its bot's admins, in posted messages. */
            botAdmins: (string | number)[];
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
        TenantPage: {
            /** @description One page. */
            items: components["schemas"]["Tenant"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        TestEndpoint: {
            /** @description A type of the catalog, whose example is sent. Unset: the first that the endpoint subscribes to. */
            type?: string;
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
            /** @description The customer whom it belongs to. An unknown id makes the customer. */
            customerId?: string | number;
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
            /** @description What a delivery's attempt sent, or tried to. Only an `http` hook has it. */
            request?: components["schemas"]["SentRequest"];
            /** @description It was delivered, or gave an answer that can be used. */
            ok: boolean;
            /** @description The hook's `events` and filter match the event. */
            matches: boolean;
            /** @description Why they do not. If the hook was not called, `error` is the same. */
            mismatch: string | null;
            /** @description The id that the test event had. It is not stored. */
            eventId: string;
            /** @description A blocking hook's answer. */
            answer: components["schemas"]["Answer"] | null;
            /** @description What its script logged. */
            logs?: string[];
        };
        TextCommandConfig: {
            /**
             * @description The reply, with placeholders.
             * @example Hello, {{1|stranger}}!
             */
            text: string;
        };
        TimelineEntry: {
            /** @description An event or a notice. */
            event: components["schemas"]["Event"];
            /** @description Its deliveries, oldest first. */
            deliveries: components["schemas"]["Delivery"][];
            /** @description The page had 2,000 deliveries or more, so some of these may be left out. */
            truncated: boolean;
        };
        TimelineEntryPage: {
            /** @description One page. */
            items: components["schemas"]["TimelineEntry"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        TlsConfig: {
            /** @description The client certificate, with any intermediates, as PEM. */
            cert?: string;
            /**
             * Format: password
             * @description Its private key, as PEM with no passphrase. It is never shown again.
             */
            key?: string;
            /** @description The authorities to trust for the receiver in place of the public ones, as PEM. */
            ca?: string;
        };
        Tool: {
            /**
             * @description What the model calls it: letters, digits, `_` and `-`. Unique in the tenant.
             * @example find_order
             */
            name: string;
            /** @description Tells the model what it does and when to use it. */
            description: string;
            /** @description The JSON Schema of its arguments, up to 65536 bytes. Without one, any object will do. */
            inputSchema: {
                [key: string]: unknown;
            };
            /** @description Where each call is posted. A user:password@ in it is sent as Basic auth. */
            url: string;
            /** @description It changes nothing, so it may run in `ask` mode, beside other calls, and again after a failure. */
            readOnly: boolean;
            /** @description Sent with each call. Their values are never shown again. */
            headers: {
                [key: string]: string;
            };
            /** @description For one try. */
            timeoutMs: number;
            /** @description Signs each call: whsec_ and the base64 of 24 to 64 bytes. One is made if you give none. After creation it reads as `[hidden]`. */
            secret: string;
            /** @description Starts with `tool_`. */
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
        ToolCall: {
            /** @description The model's id for the call. */
            id: string;
            /** @description The tool. */
            name: string;
            /** @description The arguments as the hooks left them. Past 4,000 characters, a part of their text. Null if they were never used. */
            input: unknown;
            /** @description What the model was told, cut to 4,000 characters. */
            output: string;
            /** @description The call failed, or was not run. */
            isError: boolean;
            /**
             * @description In what way.
             * @enum {string|null}
             */
            error: "timeout" | "rate_limit" | "busy" | "other" | "not_found" | "invalid_input" | "refused" | "blocked" | "interrupted" | "offline" | null;
        };
        ToolCatalog: {
            /** @description By name. */
            items: components["schemas"]["CatalogTool"][];
            /** @description The MCP servers whose tools are missing here. */
            unreachable: components["schemas"]["UnreachableServer"][];
        };
        ToolOffer: {
            /** @description Its group, "_" and a name of its own, such as `file_read`. */
            name: string;
            /** @description For the model. */
            description: string;
            /** @description The JSON Schema of its input. */
            inputSchema: {
                [key: string]: unknown;
            };
            /** @description It changes nothing. */
            readOnly: boolean;
            /** @description The longest that a call may take. */
            timeoutMs: number;
        };
        ToolPage: {
            /** @description One page. */
            items: components["schemas"]["Tool"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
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
            /** @description What its script logged, if anything. It is stored only when no hook changed the event. */
            logs?: string[];
        };
        UnreachableServer: {
            /** @description The name of the connection. */
            connection: string;
            /** @description What went wrong. */
            detail: string;
        };
        UpdateAgent: {
            /**
             * @description Unique in the tenant. Runs and hooks refer to it by this.
             * @example helper
             */
            name?: string;
            /** @description The name of an `anthropic` or `openai` connection. */
            connection?: string;
            /** @description The provider's name for the model. */
            model?: string;
            /** @description The system prompt. */
            instructions?: string;
            /** @description Names, or patterns with `*`, of the tools that it may use. */
            tools?: string[];
            /** @description How often a run may ask the model what to do. */
            maxIterations?: number;
            /** @description For one answer of the model. */
            maxTokens?: number;
            /** @description History and tool results are cut to keep a request within this. */
            contextTokens?: number;
            /** @description A run that has used this many tokens fails before it asks again. */
            tokenBudget?: number | null;
            /** @description How long a run may work. Waiting does not count. */
            timeBudgetMs?: number;
            /**
             * @description How hard the model thinks first. Null: the model's default.
             * @enum {string|null}
             */
            thinking?: "low" | "medium" | "high" | null;
            /** @description Classify each input first: small talk gets no tools, and a complex task a plan. */
            routing?: boolean;
            /** @description Check each answer, and send it back once if it falls short. */
            reflection?: boolean;
            /** @description Use and add to the memory of each run's user. */
            memory?: boolean;
            /** @description The name of an `openai` or `openviking` connection that searches memory by meaning. */
            memoryConnection?: string | null;
            /** @description The model that makes embeddings, with a `memoryConnection` of the kind `openai`. */
            embeddingModel?: string | null;
            /** @description With OpenViking: the same as that of the hook that feeds it. */
            speakerPrefix?: string;
        };
        UpdateChannel: {
            /**
             * @description Unique in the tenant.
             * @example support
             */
            name?: string;
            /**
             * @description The chat platform.
             * @enum {string}
             */
            kind?: "onebot" | "telegram";
            /** @description Merged into the stored config; null removes a field. */
            config?: {
                [key: string]: unknown;
            };
            /** @description The name of the agent that answers when no hook or command does. */
            agent?: string | null;
            /** @description The platform's ids of the users with the level `owner`. */
            owners?: (string | number)[];
            /** @description Likewise, for the level `admin`. */
            admins?: (string | number)[];
            /**
             * @description Whose messages may lead to tools with side effects. `listed`: the channel's owners and admins, and the users that a whitelist names.
             * @enum {string}
             */
            toolsFor?: "listed" | "everyone";
            /** @description What is said to a disabled channel is never answered. Replies that it had yet to send wait. */
            enabled?: boolean;
            /** @description The most outgoing messages a second, over all workers. Null: the platform's usual rate. */
            rateLimit?: number | null;
        };
        UpdateCommand: {
            /**
             * @description What follows the `/`: letters of any script, digits, `_` and `-`. Case and width do not count.
             * @example weather
             */
            name?: string;
            /** @description Other names for it. */
            aliases?: string[];
            /** @description What `/help` says of it. */
            description?: string;
            /**
             * @description Its arguments, for `/help`.
             * @example <city>
             */
            usage?: string;
            /**
             * @description The least level that may run it.
             * @enum {string}
             */
            level?: "user" | "group_admin" | "group_owner" | "admin" | "owner";
            /** @description False: it counts as unknown. */
            enabled?: boolean;
            /**
             * @description What it does.
             * @enum {string}
             */
            kind?: "text" | "script" | "http" | "agent" | "speech";
            /** @description Merged into the stored config; null removes a field. A removed `secret` is replaced by a new one. */
            config?: {
                [key: string]: unknown;
            };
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
            /** @description For `mcp`: the longest that a call of a tool may take, however much progress it reports. Unset: 10 minutes. */
            timeoutMs?: number | null;
            /** @description For `mcp`: the longest that a call may go with no result and no progress. Unset: 30 seconds. */
            idleTimeoutMs?: number | null;
        };
        UpdateDevice: {
            /** @description Null goes back to what the device calls itself. */
            name?: string | null;
        };
        UpdateEndpoint: {
            /** @description Where each event is posted. */
            url?: string;
            /** @description Types of the catalog, or patterns such as `order.*`. `*` is every type in the catalog. */
            events?: string[];
            /** @description For people to read. */
            description?: string | null;
            /** @description CEL over `type`, `sessionKey` and `data`. */
            filter?: string | null;
            /** @description A disabled endpoint is not called and gets no new deliveries. */
            enabled?: boolean;
            /** @description A paused endpoint's deliveries wait. */
            paused?: boolean;
            /** @description Deliver each session's events one at a time, in order. */
            ordered?: boolean;
            /** @description The most attempts a second. */
            rateLimit?: number | null;
            /** @description The most attempts in flight. */
            concurrency?: number;
            /** @description For one attempt. */
            timeoutMs?: number;
            /** @description The waits between attempts; each gets up to 10% more. By default nine, over three days. */
            retryDelaysMs?: number[];
            /**
             * @description How requests are signed: with a shared secret, or with a key pair whose private half stays here.
             * @enum {string}
             */
            signature?: "hmac" | "ed25519";
            /** @description OAuth 2 client credentials, for a bearer token that is sent with each request. */
            oauth2?: components["schemas"]["OAuth2Config"] | null;
            /** @description A client certificate, a private authority, or both. */
            tls?: components["schemas"]["TlsConfig"] | null;
            /** @description Headers to send with each request. Their values are never shown again, and `[hidden]` keeps one. */
            headers?: {
                [key: string]: string;
            };
            /**
             * Format: password
             * @description The signing secret, or for Ed25519 the private key. One is made if you give none.
             */
            secret?: string;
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
            kind?: "http" | "openviking" | "prompt" | "rule" | "script" | "agent" | "whitelist" | "reaction" | "echo" | "card";
            /** @description Merged into the stored config. Null removes a field, but a rule's `reply: null` is a setting. */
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
            /** @description CEL over `type`, `sessionKey`, `customerId`, `data`, `metadata`, `reply` and `actor`. */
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
            /** @description Fields to remove from the stored config, such as `reply`. */
            unset?: string[];
        };
        UpdateKey: {
            /**
             * @description What it is for. Events name it as their actor.
             * @example bot
             */
            name?: string;
            /** @description What it may do. */
            scopes?: ("events" | "read" | "manage" | "approve" | "device" | "proxy" | "adapter")[];
        };
        UpdatePortalSettings: {
            /** @description What your customers know you as. Null: the tenant's name. */
            name?: string | null;
            /** @description An `https` URL, or a base64 `data:` URL of a PNG, JPEG, GIF, WebP or SVG image. */
            logoUrl?: string | null;
            /**
             * @description For buttons and links. Links get a shade of it that can be read.
             * @example #0f766e
             */
            color?: string | null;
            /** @description The sites that may show it in an iframe, such as `https://app.example.com` or `https://*.example.com`. Default: `[]`. */
            origins?: string[];
        };
        UpdateSchedule: {
            /**
             * @description Unique in the tenant. Its events have it as `actor.name`.
             * @example morning
             */
            name?: string;
            /**
             * @description Five fields, six with seconds first, or a name such as `@daily`.
             * @example 30 9 * * MON-FRI
             */
            cron?: string;
            /** @description An IANA time zone, such as `Europe/Berlin`. */
            timezone?: string;
            /** @description The data of its events. */
            data?: unknown;
            /** @description The metadata of its events. */
            metadata?: {
                [key: string]: unknown;
            };
            /** @description The session of its events. */
            sessionKey?: string | number | null;
            /** @description A disabled one does not fire, and makes up for nothing. */
            enabled?: boolean;
        };
        UpdateSettings: {
            /** @description False turns all hooks off: events are stored and allowed, and waiting deliveries wait. Default: `true`. */
            hooksEnabled?: boolean;
            /** @description How many days history is kept. The admin's value is a ceiling. Null: the default, which is the ceiling if there is one. */
            retentionDays?: number | null;
            /** @description How many tokens its hooks may use each day in UTC, input and output together. The admin's value is a ceiling. Null: the ceiling, or no limit. */
            dailyTokenBudget?: number | null;
            /** @description The `userId`s that have the level `owner` in posted messages. */
            botOwners?: (string | number)[];
            /** @description The `userId`s that have the level `admin` in posted messages. */
            botAdmins?: (string | number)[];
        };
        UpdateTenant: {
            /** @description False turns all hooks off: events are stored and allowed, and waiting deliveries wait. */
            hooksEnabled?: boolean;
            /** @description How many days history is kept. The admin's value is a ceiling. Null: the default, which is the ceiling if there is one. */
            retentionDays?: number | null;
            /** @description How many tokens its hooks may use each day in UTC, input and output together. The admin's value is a ceiling. Null: the ceiling, or no limit. */
            dailyTokenBudget?: number | null;
            /** @description The `userId`s that have the level `owner` in posted messages. */
            botOwners?: (string | number)[];
            /** @description The `userId`s that have the level `admin` in posted messages. */
            botAdmins?: (string | number)[];
            /**
             * @description For people to read.
             * @example Acme
             */
            name?: string;
            /** @description Your own id for it. Unique. */
            externalId?: string | number | null;
            /** @description How many events a second each api process takes from it. Null: the installation's default. */
            eventsPerSecond?: number | null;
            /** @description Lets its hooks, tools, commands, connections and channels reach loopback. It counts only in a local start with HOOKLINE_ALLOW_NETWORKS unset. */
            allowLoopback?: boolean;
        };
        UpdateTool: {
            /**
             * @description What the model calls it: letters, digits, `_` and `-`. Unique in the tenant.
             * @example find_order
             */
            name?: string;
            /** @description Tells the model what it does and when to use it. */
            description?: string;
            /** @description The JSON Schema of its arguments, up to 65536 bytes. Without one, any object will do. */
            inputSchema?: {
                [key: string]: unknown;
            };
            /** @description Where each call is posted. A user:password@ in it is sent as Basic auth. */
            url?: string;
            /** @description It changes nothing, so it may run in `ask` mode, beside other calls, and again after a failure. */
            readOnly?: boolean;
            /** @description Sent with each call. Their values are never shown again. */
            headers?: {
                [key: string]: string;
            };
            /** @description For one try. */
            timeoutMs?: number;
            /** @description Signs each call from now on. Null: a new one is made, and shown only in this answer. */
            secret?: string | null;
        };
        Usage: {
            /** @description The day in UTC, such as `2026-01-31`. */
            day: string;
            /** @description The hook that called a model. It may since have been deleted. */
            hookId: string | null;
            /** @description Or the agent, whoever started its runs. */
            agentId: string | null;
            /** @description Or the key that called a model through the proxy: its id, or `admin`. */
            keyId: string | null;
            /** @description How many calls used tokens. */
            calls: number;
            /** @description How many of those were estimated, because the service gave no count. */
            estimatedCalls: number;
            /** @description All of the input, cached or not. */
            inputTokens: number;
            /** @description The output, thinking included. */
            outputTokens: number;
            /** @description The part of the input that was read from the provider's cache. */
            cacheReadTokens: number;
            /** @description The part of the input that was written to the provider's cache. */
            cacheWriteTokens: number;
            /** @description Input and output together: what counts against `dailyTokenBudget`. */
            totalTokens: number;
        };
        UsagePage: {
            /** @description One page. */
            items: components["schemas"]["Usage"][];
            /** @description Pass it as `cursor` for the next page. Null on the last. */
            nextCursor: string | null;
        };
        UserErasure: {
            /** @description Sessions that went whole. */
            sessions: number;
            /** @description Events, each with its deliveries, attempts, approval and idempotency key. */
            events: number;
            /** @description Notices about them. */
            notices: number;
            /** @description Runs, finished or not. */
            runs: number;
            /** @description Chat messages, finished or not. */
            messages: number;
            /** @description Memories. */
            memories: number;
            /** @description What an erasure cannot reach, in sentences. */
            notErased: string[];
        };
        VerdictCounts: {
            /** @description Allowed. */
            allow: number;
            /** @description Muted. */
            mute: number;
            /** @description Sent for approval, whatever is then decided. */
            ask: number;
            /** @description Blocked. */
            block: number;
        };
        Warm: {
            /**
             * @description The mode of the run to come. Default: `"agent"`.
             * @enum {string}
             */
            mode?: "agent" | "ask" | "plan";
        };
        WhitelistConfig: {
            /** @description The senders to answer, by `userId`, in private and in groups. Empty: everyone. */
            users?: (string | number)[];
            /** @description The groups to answer in, by `groupId`. Empty: every group. */
            groups?: (string | number)[];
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
                /** @description In place of `type`: every type that starts with this text, such as `order.item`. */
                typePrefix?: string;
                /** @description Only this session. */
                sessionKey?: string | number;
                /** @description Only this customer's. It also says whose session or user `sessionKey` and `userId` mean. */
                customerId?: string | number;
                /** @description Only this user's: the `metadata.userId` as it was sent, before any hook. */
                userId?: string | number;
                /** @description Only this verdict. */
                verdict?: "allow" | "mute" | "ask" | "block";
                /** @description Received at or after this time. */
                since?: string;
                /** @description Received before this time. */
                until?: string;
                /** @description Only with this text, in any case, in its type, `data`, `metadata`, `reply`, session or customer id. */
                text?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                /** @description If the verdict is `ask`, the approval expires unless the caller starts to wait under its lease within 5 seconds. Default: `false`. */
                lease?: boolean;
            };
            header?: {
                /** @description Makes it safe to send the request again for 24 hours. */
                "Idempotency-Key"?: string;
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "type": "message.generate",
                 *       "sessionKey": "telegram:42",
                 *       "data": {
                 *         "role": "user",
                 *         "content": "hello"
                 *       }
                 *     }
                 */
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                /**
                 * @example {
                 *       "events": [
                 *         {
                 *           "type": "message.generate",
                 *           "sessionKey": "telegram:42",
                 *           "data": {
                 *             "role": "user",
                 *             "content": "hello"
                 *           }
                 *         }
                 *       ]
                 *     }
                 */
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    events_follow: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the answer before. Without one, following starts now. */
                cursor?: string;
                /** @description Types or patterns, with commas between them. Notices come only when it names them. Default: `"*"`. */
                type?: string;
                /** @description In place of `type`: every type that starts with this text, such as `order.item`. */
                typePrefix?: string;
                /** @description Only this session. */
                sessionKey?: string | number;
                /** @description Only this customer's. It also says whose session `sessionKey` means. */
                customerId?: string | number;
                /** @description Only this verdict. */
                verdict?: "allow" | "mute" | "ask" | "block";
                /** @description How many to return at most. Default: `50`. */
                limit?: number;
                /** @description Answer once there is an event, or after this many seconds. Default: `0`. */
                wait?: number;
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
            /** @description FollowedEvents */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FollowedEvents"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    events_erase: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    events_payload: {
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
            /** @description Payload */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Payload"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                /**
                 * @example {
                 *       "name": "no-secrets",
                 *       "kind": "rule",
                 *       "events": [
                 *         "message.*"
                 *       ],
                 *       "config": {
                 *         "redact": [
                 *           {
                 *             "preset": "apiKey"
                 *           }
                 *         ]
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["CreateHook"];
            };
        };
        responses: {
            /** @description SavedHook */
            201: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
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
                /**
                 * @example {
                 *       "enabled": true
                 *     }
                 */
                "application/json": components["schemas"]["UpdateHook"];
            };
        };
        responses: {
            /** @description SavedHook */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
                /**
                 * @example {
                 *       "overlapMs": 86400000
                 *     }
                 */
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                /**
                 * @example {
                 *       "type": "message.generate",
                 *       "sessionKey": "telegram:42",
                 *       "data": {
                 *         "role": "user",
                 *         "content": "hello"
                 *       }
                 *     }
                 */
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                /**
                 * @example {
                 *       "since": "2026-01-01T00:00:00Z",
                 *       "sessionKey": "telegram:42"
                 *     }
                 */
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    hookaids_options: {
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
            /** @description HookOptions */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["HookOptions"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    hookaids_listBacklogs: {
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
            /** @description Backlogs */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Backlogs"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    hookaids_previewFilter: {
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
                /**
                 * @example {
                 *       "events": [
                 *         "message.*"
                 *       ],
                 *       "filter": "data.role == \"user\""
                 *     }
                 */
                "application/json": components["schemas"]["PreviewFilter"];
            };
        };
        responses: {
            /** @description FilterPreview */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FilterPreview"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    chains_find: {
        parameters: {
            query: {
                /** @description One event type. */
                type: string;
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
            /** @description Chain */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Chain"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    chains_reorder: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "type": "message.generate",
                 *       "hookIds": [
                 *         "hk_first",
                 *         "hk_second"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["ReorderChain"];
            };
        };
        responses: {
            /** @description Chain */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Chain"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
    backtests_run: {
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
                /**
                 * @example {
                 *       "hook": {
                 *         "name": "no-secrets",
                 *         "kind": "rule",
                 *         "events": [
                 *           "message.*"
                 *         ],
                 *         "config": {
                 *           "redact": [
                 *             {
                 *               "preset": "apiKey"
                 *             }
                 *           ]
                 *         }
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["CreateBacktest"];
            };
        };
        responses: {
            /** @description Backtest */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Backtest"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                /** @description Only to this customer's endpoints. */
                customerId?: string | number;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                /**
                 * @example {
                 *       "since": "2026-01-01T00:00:00Z"
                 *     }
                 */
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                /** @description Only with this text, in any case, in the key; or with this id. */
                text?: string;
                /** @description Only this customer's. */
                customerId?: string | number;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
            query?: {
                /** @description The customer whose session it is. Unset: a key names the session that has none. */
                customerId?: string | number;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
            query?: {
                /** @description The customer whose session it is. Unset: a key names the session that has none. */
                customerId?: string | number;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                /** @description The customer whose session it is. Unset: a key names the session that has none. */
                customerId?: string | number;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    sessions_timeline: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                /** @description The customer whose session it is. Unset: a key names the session that has none. */
                customerId?: string | number;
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
            /** @description TimelineEntryPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TimelineEntryPage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    users_erase: {
        parameters: {
            query?: {
                /** @description Only this customer's user with that id. */
                customerId?: string | number;
                /** @description Only the user with that id who has no customer. Default: `false`. */
                noCustomer?: boolean;
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description The `metadata.userId` as it was sent, before any hook, percent-encoded. */
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description UserErasure */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UserErasure"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                /** @description Only with this status. `decided` is any but `pending`. */
                status?: "pending" | "approved" | "denied" | "expired" | "decided";
                /** @description Only this customer's. */
                customerId?: string | number;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    approvals_lease: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    approvals_release: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                /**
                 * @example {
                 *       "approve": false,
                 *       "reason": "Not without a receipt."
                 *     }
                 */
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    customers_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                /** @description Only with this text, in any case, in the id or the name. */
                text?: string;
                /** @description Only those whose health is `failing`, `down` or `disabled`. */
                health?: "troubled";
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
            /** @description CustomerPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CustomerPage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    customers_find: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Customer */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Customer"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    customers_save: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "name": "Acme"
                 *     }
                 */
                "application/json": components["schemas"]["SaveCustomer"];
            };
        };
        responses: {
            /** @description Customer */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Customer"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
    customers_erase: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    endpoints_list: {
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
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description EndpointPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointPage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    endpoints_create: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "url": "https://hooks.example.com/in",
                 *       "events": [
                 *         "*"
                 *       ],
                 *       "enabled": false
                 *     }
                 */
                "application/json": components["schemas"]["CreateEndpoint"];
            };
        };
        responses: {
            /** @description SavedEndpoint */
            201: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedEndpoint"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    endpoints_find: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
                endpointId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Endpoint */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Endpoint"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    endpoints_remove: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
                endpointId: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    endpoints_update: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
                endpointId: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "enabled": true
                 *     }
                 */
                "application/json": components["schemas"]["UpdateEndpoint"];
            };
        };
        responses: {
            /** @description SavedEndpoint */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedEndpoint"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
    endpoints_rotateSecret: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
                endpointId: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "overlapMs": 86400000
                 *     }
                 */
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    endpoints_test: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
                endpointId: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["TestEndpoint"];
            };
        };
        responses: {
            /** @description EndpointTestResult */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EndpointTestResult"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    endpoints_replay: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
                endpointId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "since": "2026-01-01T00:00:00Z"
                 *     }
                 */
                "application/json": components["schemas"]["ReplayEndpoint"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    endpoints_retryFailed: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
                endpointId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "since": "2026-01-01T00:00:00Z"
                 *     }
                 */
                "application/json": components["schemas"]["EndpointRange"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    customerlog_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                /** @description Only to this endpoint. */
                endpointId?: string;
                /** @description Only of this event. */
                eventId?: string;
                /** @description Only with this status. */
                status?: "pending" | "delivered" | "failed" | "cancelled";
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description CustomerDeliveryPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CustomerDeliveryPage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    customerlog_find: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
                deliveryId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description CustomerDeliveryDetail */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CustomerDeliveryDetail"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    customerlog_retry: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
                deliveryId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description CustomerDeliveryDetail */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CustomerDeliveryDetail"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    customerlog_poll: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the answer before. Without one, the feed starts at its oldest event. */
                cursor?: string;
                /** @description Only this type, or a pattern such as `order.*`. */
                type?: string;
                /** @description How many to return at most. Default: `50`. */
                limit?: number;
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Feed */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Feed"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    customerusage_byDay: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                /** @description From the day of this time, in UTC. A date alone will do. */
                since?: string;
                /** @description Up to and including the day of this time. */
                until?: string;
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description CustomerDayUsagePage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CustomerDayUsagePage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    customerusage_totals: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                /** @description From the day of this time, in UTC. A date alone will do. */
                since?: string;
                /** @description Up to and including the day of this time. */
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
            /** @description CustomerTotalUsagePage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CustomerTotalUsagePage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    portallinks_create: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "expiresInMs": 3600000
                 *     }
                 */
                "application/json": components["schemas"]["CreatePortalLink"];
            };
        };
        responses: {
            /** @description PortalLink */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PortalLink"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    portallinks_revokeAll: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description Your own id for the customer, percent-encoded. */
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    portalsettings_find: {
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
            /** @description PortalSettings */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PortalSettings"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    portalsettings_update: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "name": "Acme",
                 *       "color": "#0f766e",
                 *       "origins": [
                 *         "https://app.example.com"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["UpdatePortalSettings"];
            };
        };
        responses: {
            /** @description PortalSettings */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PortalSettings"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
    agentnames_list: {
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
            /** @description AgentNamePage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AgentNamePage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    agents_list: {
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
            /** @description AgentPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AgentPage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    agents_create: {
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
                /**
                 * @example {
                 *       "name": "helper",
                 *       "connection": "claude",
                 *       "model": "claude-sonnet-4-5",
                 *       "instructions": "Be brief."
                 *     }
                 */
                "application/json": components["schemas"]["CreateAgent"];
            };
        };
        responses: {
            /** @description SavedAgent */
            201: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedAgent"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    agents_find: {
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
            /** @description Agent */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Agent"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    agents_remove: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    agents_update: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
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
                /**
                 * @example {
                 *       "maxIterations": 20
                 *     }
                 */
                "application/json": components["schemas"]["UpdateAgent"];
            };
        };
        responses: {
            /** @description SavedAgent */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedAgent"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
    agents_warm: {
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
                /**
                 * @example {
                 *       "mode": "agent"
                 *     }
                 */
                "application/json": components["schemas"]["Warm"];
            };
        };
        responses: {
            /** @description RunUsage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunUsage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    runs_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                /** @description Only with this status. */
                status?: "queued" | "running" | "waiting" | "succeeded" | "failed" | "cancelled";
                /** @description Only this session. */
                sessionKey?: string | number;
                /** @description Only this customer's. It also says whose session `sessionKey` means. */
                customerId?: string | number;
                /** @description Only of the agent that has this name, or had it when it was deleted. */
                agent?: string;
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
            /** @description RunSummaryPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunSummaryPage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    runs_create: {
        parameters: {
            query?: never;
            header?: {
                /** @description Makes it safe to send the request again for 24 hours. */
                "Idempotency-Key"?: string;
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "agent": "helper",
                 *       "input": "What is new today?"
                 *     }
                 */
                "application/json": components["schemas"]["CreateRun"];
            };
        };
        responses: {
            /** @description Run */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `idempotency_conflict`, `wrong_state` */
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
            /** @description `headers_too_large` */
            431: {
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
    runs_find: {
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
            /** @description Run */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    runs_stream: {
        parameters: {
            query?: {
                /** @description The same as the header `Last-Event-ID`, which wins. */
                after?: number;
            };
            header?: {
                /** @description Go on after this event. */
                "Last-Event-ID"?: string;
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
            /** @description From its start to `done`. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/event-stream": string;
                };
            };
            /** @description The caller has had `done` already. */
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    runs_cancel: {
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
            /** @description Run */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    runs_confirmPlan: {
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
                /** @example {} */
                "application/json": components["schemas"]["ConfirmPlan"];
            };
        };
        responses: {
            /** @description Run */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Run"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    messages_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                /** @description Only those with this status. */
                status?: "queued" | "running" | "waiting" | "completed" | "failed" | "cancelled";
                /** @description Only those of this session. */
                sessionKey?: string | number;
                /** @description Only this customer's. It also says whose session `sessionKey` means. */
                customerId?: string | number;
                /** @description Only those that came through this channel. */
                channelId?: string;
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
            /** @description MessageSummaryPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageSummaryPage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    messages_post: {
        parameters: {
            query?: {
                /** @description Answer after this many seconds at the latest. The message goes on. Default: `120`. */
                wait?: number;
            };
            header?: {
                /** @description Makes it safe to send the request again for 24 hours. */
                "Idempotency-Key"?: string;
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "sessionKey": "telegram:42",
                 *       "content": "/help"
                 *     }
                 */
                "application/json": components["schemas"]["PostMessage"];
            };
        };
        responses: {
            /** @description Message */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Message"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `idempotency_conflict`, `wrong_state` */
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
            /** @description `headers_too_large` */
            431: {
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
    messages_find: {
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
            /** @description Message */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Message"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    tools_list: {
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
            /** @description ToolPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ToolPage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    tools_create: {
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
                /**
                 * @example {
                 *       "name": "find_order",
                 *       "description": "Finds an order by its id.",
                 *       "url": "https://example.com/orders",
                 *       "inputSchema": {
                 *         "type": "object",
                 *         "properties": {
                 *           "id": {
                 *             "type": "string"
                 *           }
                 *         },
                 *         "required": [
                 *           "id"
                 *         ]
                 *       },
                 *       "readOnly": true
                 *     }
                 */
                "application/json": components["schemas"]["CreateTool"];
            };
        };
        responses: {
            /** @description Tool */
            201: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tool"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    tools_find: {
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
            /** @description Tool */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tool"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    tools_remove: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    tools_update: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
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
                /**
                 * @example {
                 *       "timeoutMs": 30000
                 *     }
                 */
                "application/json": components["schemas"]["UpdateTool"];
            };
        };
        responses: {
            /** @description Tool */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Tool"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
    toolcatalog_list: {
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
            /** @description ToolCatalog */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ToolCatalog"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    schedules_list: {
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
            /** @description SchedulePage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SchedulePage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    schedules_create: {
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
                /**
                 * @example {
                 *       "name": "morning",
                 *       "cron": "30 9 * * MON-FRI"
                 *     }
                 */
                "application/json": components["schemas"]["CreateSchedule"];
            };
        };
        responses: {
            /** @description Schedule */
            201: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Schedule"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    schedules_find: {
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
            /** @description Schedule */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Schedule"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    schedules_remove: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    schedules_update: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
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
                /**
                 * @example {
                 *       "cron": "0 8 * * MON-FRI"
                 *     }
                 */
                "application/json": components["schemas"]["UpdateSchedule"];
            };
        };
        responses: {
            /** @description Schedule */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Schedule"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
    commands_list: {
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
            /** @description CommandPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CommandPage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    commands_create: {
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
                /**
                 * @example {
                 *       "name": "hours",
                 *       "kind": "text",
                 *       "config": {
                 *         "text": "We are open from 9 to 5."
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["CreateCommand"];
            };
        };
        responses: {
            /** @description Command */
            201: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Command"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    commands_find: {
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
            /** @description Command */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Command"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    commands_remove: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    commands_update: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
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
                /**
                 * @example {
                 *       "description": "Says when we are open."
                 *     }
                 */
                "application/json": components["schemas"]["UpdateCommand"];
            };
        };
        responses: {
            /** @description Command */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Command"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
    builtincommands_list: {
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
            /** @description BuiltInCommands */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BuiltInCommands"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    memories_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                /** @description The `metadata.userId` of their runs. */
                userId?: string | number;
                /** @description Only this customer's. It also says whose user `userId` means. */
                customerId?: string | number;
                /** @description Only of this kind. */
                kind?: "profile" | "memory" | "knowledge";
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
            /** @description MemoryPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemoryPage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    memories_create: {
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
                /**
                 * @example {
                 *       "userId": "42",
                 *       "text": "Is allergic to peanuts."
                 *     }
                 */
                "application/json": components["schemas"]["CreateMemory"];
            };
        };
        responses: {
            /** @description Memory */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Memory"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    memories_removeOfUser: {
        parameters: {
            query: {
                /** @description The `metadata.userId` of their runs. */
                userId: string | number;
                /** @description The customer whose user it is. Unset: the user who has none. */
                customerId?: string | number;
                /** @description Only of this kind. */
                kind?: "profile" | "memory" | "knowledge";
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    memories_search: {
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
                /**
                 * @example {
                 *       "userId": "42",
                 *       "query": "peanuts"
                 *     }
                 */
                "application/json": components["schemas"]["SearchMemories"];
            };
        };
        responses: {
            /** @description FoundMemories */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FoundMemories"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    memories_find: {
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
            /** @description Memory */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Memory"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    memories_remove: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                /**
                 * @example {
                 *       "name": "claude",
                 *       "kind": "anthropic",
                 *       "apiKey": "your-key"
                 *     }
                 */
                "application/json": components["schemas"]["CreateConnection"];
            };
        };
        responses: {
            /** @description Connection */
            201: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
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
                /**
                 * @example {
                 *       "apiKey": "your-new-key"
                 *     }
                 */
                "application/json": components["schemas"]["UpdateConnection"];
            };
        };
        responses: {
            /** @description Connection */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
    connections_test: {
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
            /** @description ConnectionTest */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConnectionTest"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    manifest_export: {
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
            /** @description Manifest */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Manifest"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    manifest_apply: {
        parameters: {
            query?: {
                /** @description Give the plan or the errors, and change nothing. Default: `false`. */
                dryRun?: boolean;
                /** @description Also delete what the manifest's sections do not name. Default: `false`. */
                prune?: boolean;
            };
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "schedules": [
                 *         {
                 *           "name": "morning",
                 *           "cron": "30 9 * * MON-FRI"
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["Manifest"];
            };
        };
        responses: {
            /** @description Plan */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Plan"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    stats_find: {
        parameters: {
            query?: {
                /** @description How far back. A month is 30 days. Default: `"day"`. */
                range?: "hour" | "day" | "week" | "month";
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
            /** @description Stats */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Stats"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    usage_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                /** @description Only of this hook. */
                hookId?: string;
                /** @description Only of this agent. */
                agentId?: string;
                /** @description Only of this key. */
                keyId?: string;
                /** @description From the day of this time. A date alone will do. */
                since?: string;
                /** @description Up to and including the day of this time. */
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
            /** @description UsagePage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UsagePage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                /**
                 * @example {
                 *       "name": "bot",
                 *       "scopes": [
                 *         "events"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["CreateKey"];
            };
        };
        responses: {
            /** @description NewKey */
            201: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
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
                /**
                 * @example {
                 *       "name": "support bot"
                 *     }
                 */
                "application/json": components["schemas"]["UpdateKey"];
            };
        };
        responses: {
            /** @description Key */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "hooksEnabled": true
                 *     }
                 */
                "application/json": components["schemas"]["UpdateSettings"];
            };
        };
        responses: {
            /** @description Tenant */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                /**
                 * @example {
                 *       "name": "Acme"
                 *     }
                 */
                "application/json": components["schemas"]["CreateTenant"];
            };
        };
        responses: {
            /** @description NewTenant */
            201: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
            header?: {
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "name": "Acme Ltd"
                 *     }
                 */
                "application/json": components["schemas"]["UpdateTenant"];
            };
        };
        responses: {
            /** @description Tenant */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
    signins_me: {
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
            /** @description Me */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Me"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    signins_link: {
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
            /** @description SignInLink */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SignInLink"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    signins_state: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description SignInState */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SignInState"];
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    signins_signIn: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "apiKey": "hl_your_key"
                 *     }
                 */
                "application/json": components["schemas"]["SignIn"];
            };
        };
        responses: {
            /** @description Done. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    signins_signOut: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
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
            /** @description `forbidden` */
            403: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
            /** @description Readiness */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Readiness"];
                };
            };
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    modelproxy_chatCompletions: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
                /** @description The events' `sessionKey`. Unset: one is made from the first message. */
                "Hookline-Session"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
                /** @description The events' `customerId`. */
                "Hookline-Customer"?: string;
            };
            path: {
                /** @description The connection's name. */
                connection: unknown;
            };
            cookie?: never;
        };
        /** @description The provider's own request. */
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "model": "gpt-5",
                 *       "messages": [
                 *         {
                 *           "role": "user",
                 *           "content": "Hello"
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": {
                    [key: string]: unknown;
                };
            };
        };
        responses: {
            /** @description The provider's answer. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description `headers_too_large` */
            431: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description An error, in the provider's shape. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
        };
    };
    modelproxy_responses: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
                /** @description The events' `sessionKey`. Unset: one is made from the first message. */
                "Hookline-Session"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
                /** @description The events' `customerId`. */
                "Hookline-Customer"?: string;
            };
            path: {
                /** @description The connection's name. */
                connection: unknown;
            };
            cookie?: never;
        };
        /** @description The provider's own request. */
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "model": "gpt-5",
                 *       "input": "Hello"
                 *     }
                 */
                "application/json": {
                    [key: string]: unknown;
                };
            };
        };
        responses: {
            /** @description The provider's answer. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description `headers_too_large` */
            431: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description An error, in the provider's shape. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
        };
    };
    modelproxy_messages: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
                /** @description The events' `sessionKey`. Unset: one is made from the first message. */
                "Hookline-Session"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
                /** @description The events' `customerId`. */
                "Hookline-Customer"?: string;
            };
            path: {
                /** @description The connection's name. */
                connection: unknown;
            };
            cookie?: never;
        };
        /** @description The provider's own request. */
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "model": "claude-sonnet-4-5",
                 *       "messages": [
                 *         {
                 *           "role": "user",
                 *           "content": "Hello"
                 *         }
                 *       ],
                 *       "max_tokens": 1024
                 *     }
                 */
                "application/json": {
                    [key: string]: unknown;
                };
            };
        };
        responses: {
            /** @description The provider's answer. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description `headers_too_large` */
            431: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description An error, in the provider's shape. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
        };
    };
    modelproxy_countInputTokens: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
                /** @description The events' `sessionKey`. Unset: one is made from the first message. */
                "Hookline-Session"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
                /** @description The events' `customerId`. */
                "Hookline-Customer"?: string;
            };
            path: {
                /** @description The connection's name. */
                connection: unknown;
            };
            cookie?: never;
        };
        /** @description The provider's own request. */
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "model": "gpt-5",
                 *       "input": "Hello"
                 *     }
                 */
                "application/json": {
                    [key: string]: unknown;
                };
            };
        };
        responses: {
            /** @description The provider's answer. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description `headers_too_large` */
            431: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description An error, in the provider's shape. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
        };
    };
    modelproxy_countTokens: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
                /** @description The events' `sessionKey`. Unset: one is made from the first message. */
                "Hookline-Session"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
                /** @description The events' `customerId`. */
                "Hookline-Customer"?: string;
            };
            path: {
                /** @description The connection's name. */
                connection: unknown;
            };
            cookie?: never;
        };
        /** @description The provider's own request. */
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "model": "claude-sonnet-4-5",
                 *       "messages": [
                 *         {
                 *           "role": "user",
                 *           "content": "Hello"
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": {
                    [key: string]: unknown;
                };
            };
        };
        responses: {
            /** @description The provider's answer. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description `headers_too_large` */
            431: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description An error, in the provider's shape. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
        };
    };
    modelproxy_embeddings: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
                /** @description The events' `sessionKey`. Unset: one is made from the first message. */
                "Hookline-Session"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
                /** @description The events' `customerId`. */
                "Hookline-Customer"?: string;
            };
            path: {
                /** @description The connection's name. */
                connection: unknown;
            };
            cookie?: never;
        };
        /** @description The provider's own request. */
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "model": "text-embedding-3-small",
                 *       "input": "Hello"
                 *     }
                 */
                "application/json": {
                    [key: string]: unknown;
                };
            };
        };
        responses: {
            /** @description The provider's answer. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description `headers_too_large` */
            431: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description An error, in the provider's shape. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
        };
    };
    modelproxy_openAiModels: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description The connection's name. */
                connection: unknown;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The provider's answer. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description `headers_too_large` */
            431: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description An error, in the provider's shape. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
        };
    };
    modelproxy_openAiModel: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description The connection's name. */
                connection: unknown;
                /** @description The model's id. */
                model: unknown;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The provider's answer. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description `headers_too_large` */
            431: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description An error, in the provider's shape. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
        };
    };
    modelproxy_anthropicModels: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description The connection's name. */
                connection: unknown;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The provider's answer. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description `headers_too_large` */
            431: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description An error, in the provider's shape. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
        };
    };
    modelproxy_anthropicModel: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                /** @description The connection's name. */
                connection: unknown;
                /** @description The model's id. */
                model: unknown;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The provider's answer. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
            /** @description `headers_too_large` */
            431: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description An error, in the provider's shape. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        [key: string]: unknown;
                    };
                };
            };
        };
    };
    mcp_listen: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
                /** @description The session key of the events. */
                "Hookline-Session"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
                /** @description Becomes `customerId`. */
                "Hookline-Customer"?: string;
                /** @description As the answer to `initialize` gave it. */
                "Mcp-Session-Id"?: string;
            };
            path: {
                /** @description The connection's name. */
                connection: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The server's messages. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/event-stream": string;
                };
            };
            /** @description `headers_too_large` */
            431: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description An error, in JSON-RPC's shape. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @enum {string} */
                        jsonrpc: "2.0";
                    } & {
                        [key: string]: unknown;
                    };
                };
            };
        };
    };
    mcp_post: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
                /** @description The session key of the events. */
                "Hookline-Session"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
                /** @description Becomes `customerId`. */
                "Hookline-Customer"?: string;
                /** @description As the answer to `initialize` gave it. */
                "Mcp-Session-Id"?: string;
            };
            path: {
                /** @description The connection's name. */
                connection: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "jsonrpc": "2.0",
                 *       "id": 1,
                 *       "method": "ping"
                 *     }
                 */
                "application/json": ({
                    /** @enum {string} */
                    jsonrpc: "2.0";
                } & {
                    [key: string]: unknown;
                }) | ({
                    /** @enum {string} */
                    jsonrpc: "2.0";
                } & {
                    [key: string]: unknown;
                })[];
            };
        };
        responses: {
            /** @description The server's answer. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": ({
                        /** @enum {string} */
                        jsonrpc: "2.0";
                    } & {
                        [key: string]: unknown;
                    }) | ({
                        /** @enum {string} */
                        jsonrpc: "2.0";
                    } & {
                        [key: string]: unknown;
                    })[];
                    "text/event-stream": string;
                };
            };
            /** @description There is nothing to answer. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `headers_too_large` */
            431: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description An error, in JSON-RPC's shape. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @enum {string} */
                        jsonrpc: "2.0";
                    } & {
                        [key: string]: unknown;
                    };
                };
            };
        };
    };
    mcp_end: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
                /** @description The session key of the events. */
                "Hookline-Session"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
                /** @description Becomes `customerId`. */
                "Hookline-Customer"?: string;
                /** @description As the answer to `initialize` gave it. */
                "Mcp-Session-Id"?: string;
            };
            path: {
                /** @description The connection's name. */
                connection: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Ended. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description `headers_too_large` */
            431: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description An error, in JSON-RPC's shape. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": {
                        /** @enum {string} */
                        jsonrpc: "2.0";
                    } & {
                        [key: string]: unknown;
                    };
                };
            };
        };
    };
    adapters_claudeCode: {
        parameters: {
            query?: never;
            header?: {
                /** @description On `PostToolBatch`: raises no event. */
                "Hookline-Check-Only"?: string;
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "hook_event_name": "SessionEnd",
                 *       "session_id": "example"
                 *     }
                 */
                "application/json": {
                    [key: string]: unknown;
                } & components["schemas"]["AgentHookEvent"];
            };
        };
        responses: {
            /** @description ClaudeCodeAnswer */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ClaudeCodeAnswer"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    adapters_opencode: {
        parameters: {
            query?: never;
            header?: {
                /** @description Adds `hooks` to the answer. */
                "Hookline-Report-Hooks"?: string;
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "hook_event_name": "session.end",
                 *       "session_id": "example"
                 *     }
                 */
                "application/json": {
                    [key: string]: unknown;
                } & components["schemas"]["AgentHookEvent"];
            };
        };
        responses: {
            /** @description OpenCodeAnswer */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OpenCodeAnswer"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    adapters_codex: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "hook_event_name": "SessionEnd",
                 *       "session_id": "example"
                 *     }
                 */
                "application/json": {
                    [key: string]: unknown;
                } & components["schemas"]["AgentHookEvent"];
            };
        };
        responses: {
            /** @description CommandHookAnswer */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CommandHookAnswer"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    adapters_gemini: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "hook_event_name": "SessionEnd",
                 *       "session_id": "example"
                 *     }
                 */
                "application/json": {
                    [key: string]: unknown;
                } & components["schemas"]["AgentHookEvent"];
            };
        };
        responses: {
            /** @description CommandHookAnswer */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CommandHookAnswer"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    adapters_copilot: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "hook_event_name": "sessionEnd",
                 *       "sessionId": "example"
                 *     }
                 */
                "application/json": {
                    [key: string]: unknown;
                } & components["schemas"]["AgentHookEvent"];
            };
        };
        responses: {
            /** @description CopilotAnswer */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CopilotAnswer"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    litellm_guardrail: {
        parameters: {
            query?: never;
            header?: {
                /** @description `held`: LiteLLM holds each stream until it is judged, so an answer may be changed. */
                "Hookline-Streams"?: string;
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "input_type": "request",
                 *       "texts": [
                 *         "Hello"
                 *       ]
                 *     }
                 */
                "application/json": {
                    [key: string]: unknown;
                } & components["schemas"]["LiteLlmCall"];
            };
        };
        responses: {
            /** @description LiteLlmVerdict */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LiteLlmVerdict"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    mcp_judge: {
        parameters: {
            query?: never;
            header?: {
                /** @description The session key of the events. */
                "Hookline-Session"?: string;
                /** @description Becomes `metadata.userId`. */
                "Hookline-User"?: string;
                /** @description Becomes `customerId`. */
                "Hookline-Customer"?: string;
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "server": "files",
                 *       "instance": "example",
                 *       "from": "client",
                 *       "message": {
                 *         "jsonrpc": "2.0",
                 *         "id": 1,
                 *         "method": "ping"
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["JudgeMcpMessage"];
            };
        };
        responses: {
            /** @description McpJudgement */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["McpJudgement"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    channels_list: {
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
            /** @description ChannelPage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChannelPage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    channels_create: {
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
                /**
                 * @example {
                 *       "name": "support",
                 *       "kind": "onebot",
                 *       "config": {
                 *         "accessToken": "choose-a-token"
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["CreateChannel"];
            };
        };
        responses: {
            /** @description SavedChannel */
            201: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedChannel"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    channels_find: {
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
            /** @description Channel */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Channel"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    channels_remove: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    channels_update: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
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
                /**
                 * @example {
                 *       "rateLimit": 1
                 *     }
                 */
                "application/json": components["schemas"]["UpdateChannel"];
            };
        };
        responses: {
            /** @description SavedChannel */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SavedChannel"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
    channels_test: {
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
            /** @description ConnectionTest */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConnectionTest"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    channels_report: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    devices_createPairing: {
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
                /**
                 * @example {
                 *       "name": "Work laptop"
                 *     }
                 */
                "application/json": components["schemas"]["CreatePairing"];
            };
        };
        responses: {
            /** @description Pairing */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Pairing"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    devices_pair: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "code": "ABCDE-FGHJK"
                 *     }
                 */
                "application/json": components["schemas"]["Pair"];
            };
        };
        responses: {
            /** @description Paired */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Paired"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    devices_list: {
        parameters: {
            query?: {
                /** @description How many to return. Default: `50`. */
                limit?: number;
                /** @description The `nextCursor` of the page before. */
                cursor?: string;
                /** @description Only those that connect with the key that this pairing gave. */
                pairingId?: string;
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
            /** @description DevicePage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DevicePage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    devices_find: {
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
            /** @description Device */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Device"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    devices_remove: {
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    devices_update: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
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
                /**
                 * @example {
                 *       "name": "Work laptop"
                 *     }
                 */
                "application/json": components["schemas"]["UpdateDevice"];
            };
        };
        responses: {
            /** @description Device */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Device"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
    devices_context: {
        parameters: {
            query?: {
                /** @description Answer once it has changed, or after this many seconds. Default: `0`. */
                wait?: number;
                /** @description With `wait`: the `revision` that you have. Unset: the present one. */
                after?: number;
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
            /** @description DeviceContext */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeviceContext"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    devices_history: {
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
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description ContextChangePage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ContextChangePage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/problem+json": components["schemas"]["Problem"];
                };
            };
            /** @description `headers_too_large` */
            431: {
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
    eventtypes_list: {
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
            /** @description EventTypePage */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventTypePage"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    eventtypes_find: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description EventType */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventType"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    eventtypes_save: {
        parameters: {
            query?: never;
            header?: {
                /** @description The `ETag` that you read, which is its `updatedAt` in quotes. If it has changed since, nothing is saved. */
                "If-Match"?: string;
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                /**
                 * @example {
                 *       "description": "An invoice was paid in full.",
                 *       "schema": {
                 *         "type": "object",
                 *         "properties": {
                 *           "amount": {
                 *             "type": "integer"
                 *           }
                 *         }
                 *       },
                 *       "example": {
                 *         "amount": 1250
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["SaveEventType"];
            };
        };
        responses: {
            /** @description EventType */
            200: {
                headers: {
                    /** @description Its `updatedAt`, in quotes. */
                    ETag?: string;
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventType"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `precondition_failed` */
            412: {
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
            /** @description `headers_too_large` */
            431: {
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
    eventtypes_remove: {
        parameters: {
            query?: never;
            header?: {
                /** @description With the admin key: the id or externalId of the tenant to act as. */
                "Hookline-Tenant"?: string;
            };
            path: {
                name: string;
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
    eventtypes_import: {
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
                /**
                 * @example {
                 *       "document": {
                 *         "webhooks": {
                 *           "invoice.paid": {
                 *             "post": {
                 *               "requestBody": {
                 *                 "content": {
                 *                   "application/json": {
                 *                     "schema": {
                 *                       "type": "object",
                 *                       "properties": {
                 *                         "amount": {
                 *                           "type": "integer"
                 *                         }
                 *                       }
                 *                     }
                 *                   }
                 *                 }
                 *               }
                 *             }
                 *           }
                 *         }
                 *       },
                 *       "dryRun": true
                 *     }
                 */
                "application/json": components["schemas"]["ImportEventTypes"];
            };
        };
        responses: {
            /** @description EventTypeImport */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventTypeImport"];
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
                    /** @description Always `Bearer`. */
                    "WWW-Authenticate": string;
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
            /** @description `request_timeout` */
            408: {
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
            /** @description `headers_too_large` */
            431: {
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
