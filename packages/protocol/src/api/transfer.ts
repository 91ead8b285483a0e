export interface TransferRoutes {}
