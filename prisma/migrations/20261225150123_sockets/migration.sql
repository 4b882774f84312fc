-- CreateTable
CREATE TABLE "socket_holders" (
    "id" TEXT COLLATE "C" NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "socket_holders_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "sockets" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "name" TEXT COLLATE "C" NOT NULL,
    "holder_id" TEXT COLLATE "C" NOT NULL,
    "connected_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "sockets_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "socket_calls" (
    "id" TEXT COLLATE "C" NOT NULL,
    "tenant_id" TEXT COLLATE "C" NOT NULL,
    "socket_id" TEXT COLLATE "C" NOT NULL,
    "holder_id" TEXT COLLATE "C" NOT NULL,
    "caller_id" TEXT COLLATE "C",
    "state" TEXT COLLATE "C" NOT NULL,
    "payload" BYTEA NOT NULL,
    "deadline" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "socket_calls_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "sockets_holder_id_idx" ON "sockets"("holder_id");

-- CreateIndex
CREATE UNIQUE INDEX "sockets_tenant_id_name_key" ON "sockets"("tenant_id", "name");

-- CreateIndex
CREATE INDEX "socket_calls_holder_id_state_idx" ON "socket_calls"("holder_id", "state");

-- AddForeignKey
ALTER TABLE "sockets" ADD CONSTRAINT "sockets_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "sockets" ADD CONSTRAINT "sockets_holder_id_fkey" FOREIGN KEY ("holder_id") REFERENCES "socket_holders"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "socket_calls" ADD CONSTRAINT "socket_calls_tenant_id_fkey" FOREIGN KEY ("tenant_id") REFERENCES "tenants"("id") ON DELETE CASCADE ON UPDATE CASCADE;
